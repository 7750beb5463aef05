package capture

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"strconv"
	"time"
)

// An eventReader reads server-sent events, and keeps what it takes to resume
// their stream. As in go-sdk, lines end in LF or CRLF.
type eventReader struct {
	lastID     string
	retry      time.Duration
	aside      bool // the stream belongs to no request
	unfinished bool // the stream ended inside the event that was just yielded
}

// An event is the part of a server-sent event that has been read so far.
type event struct {
	name, id string
	data     []byte
}

// messages yields the data of each message event, and then any error but EOF.
func (r *eventReader) messages(stream io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		lines := newLineReader(stream)
		for e := (event{id: r.lastID}); ; {
			line, err := lines.read()
			if err != nil && !errors.Is(err, io.EOF) {
				yield(nil, err)
				return
			}
			line = bytes.TrimRight(bytes.TrimPrefix(line, []byte(byteOrderMark)), "\r\n")
			r.add(&e, line)
			if len(e.data) > maxBytes {
				yield(nil, errMessageSize)
				return
			}
			// Like go-sdk, take a last event that lacks its blank line.
			if len(line) > 0 && err == nil {
				continue
			}
			r.lastID, r.unfinished = e.id, err != nil
			isMessage := (e.name == "" || e.name == "message") && len(bytes.TrimSpace(e.data)) > 0
			if isMessage && !yield(e.data, nil) || err != nil {
				return
			}
			e = event{id: r.lastID}
		}
	}
}

// add takes one line of an event. Comments and unknown fields mean nothing.
func (r *eventReader) add(e *event, line []byte) {
	name, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch string(name) {
	case "event":
		e.name = string(value)
	case "id":
		e.id = string(value)
	case "retry":
		if ms, err := strconv.ParseUint(string(value), 10, 32); err == nil {
			r.retry = time.Duration(ms) * time.Millisecond
		}
	case "data":
		if e.data == nil {
			e.data = value
		} else {
			e.data = append(append(e.data, '\n'), value...)
		}
	}
}
