package upstream

import (
	"bytes"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// MaxBody is the most bytes that a request or a response may have, once decoded.
const MaxBody = 16 << 20

var errTooLarge = fmt.Errorf("is larger than the limit of %d MiB", MaxBody>>20)

// The members that can hold a body. Each implies a content type.
const (
	jsonBody   = "json"
	formBody   = "form"
	partsBody  = "parts"
	textBody   = "text"
	binaryBody = "base64"
)

const plainText = "text/plain; charset=utf-8"

func impliedType(kind string) string {
	switch kind {
	case jsonBody:
		return "application/json"
	case formBody:
		return "application/x-www-form-urlencoded"
	case partsBody:
		return "multipart/form-data"
	case textBody:
		return plainText
	case binaryBody:
		return "application/octet-stream"
	}
	return ""
}

// readBody reads a body to its end, and undoes its Content-Encoding. Its errors
// complete a sentence about the body.
func readBody(r io.Reader, encoding string) (data []byte, err error) {
	if r == nil {
		return nil, nil
	}
	if data, err = io.ReadAll(io.LimitReader(r, MaxBody+1)); len(data) > MaxBody {
		return nil, errTooLarge
	} else if err != nil {
		return nil, fmt.Errorf("broke off: %w", err)
	}
	switch encoding = strings.ToLower(encoding); {
	case len(data) == 0 || encoding == "" || encoding == "identity":
		return data, nil
	case encoding == "gzip" || encoding == "x-gzip":
		r, err = gzip.NewReader(bytes.NewReader(data))
	case encoding == "deflate":
		if r, err = zlib.NewReader(bytes.NewReader(data)); err != nil {
			r, err = flate.NewReader(bytes.NewReader(data)), nil // RFC 9110 notes that some leave out zlib's wrapper
		}
	default:
		return nil, fmt.Errorf("is compressed with %q, and only gzip and deflate can be decoded", encoding)
	}
	if err != nil {
		return nil, fmt.Errorf("is not valid %s", encoding)
	}
	return readBody(r, "")
}

// writeBody returns the member that shows a body to a reviewer, and the content
// type if that member does not imply it. An empty body has no member.
func writeBody(data []byte, contentType string, inRequest bool) (body jsonv.Member, unusualType string) {
	media, params, _ := mime.ParseMediaType(contentType) // a faulty one is kept as it is
	if len(data) == 0 {
		return body, ""
	}
	if inRequest && strings.HasPrefix(media, "multipart/") {
		if parts := writeParts(data, params["boundary"]); parts != nil {
			return member(partsBody, parts), strings.TrimPrefix(media, impliedType(partsBody))
		}
	}
	switch held := heldJSON(data, media, inRequest); {
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		body = member(binaryBody, jsonv.NewString(base64.StdEncoding.EncodeToString(data)))
	case held != nil:
		body = member(jsonBody, held)
	case media == impliedType(formBody):
		body = member(formBody, cmp.Or(writeQuery(string(data)), jsonv.NewObject()))
	default:
		body = member(textBody, jsonv.NewString(string(data)))
	}
	implied, _, _ := strings.Cut(impliedType(body.Key), ";")
	if charset := params["charset"]; media == implied && (len(params) == 0 || len(params) == 1 && strings.EqualFold(charset, "utf-8")) {
		return body, ""
	}
	return body, contentType
}

// heldJSON returns a body as JSON, or nil. Clients often send JSON under another
// type. A response of another type may be a file, whose layout must survive.
func heldJSON(data []byte, media string, inRequest bool) *jsonv.Value {
	if strings.HasSuffix(media, "/json") || strings.HasSuffix(media, "+json") {
		return jsonv.Of(data)
	}
	if data[0] != '{' && data[0] != '[' {
		return nil
	}
	if v := jsonv.Of(data); inRequest || bytes.Equal(v.Raw(), data) {
		return v
	}
	return nil
}

// writeParts returns the parts of a multipart body, without its random boundary.
// It returns nil if the body is faulty.
func writeParts(data []byte, boundary string) *jsonv.Value {
	var parts []*jsonv.Value
	for reader := multipart.NewReader(bytes.NewReader(data), boundary); ; {
		part, err := reader.NextPart()
		if errors.Is(err, io.EOF) && parts != nil {
			return jsonv.NewArray(parts...)
		} else if err != nil {
			return nil
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil
		}
		body, contentType := writeBody(content, part.Header.Get("Content-Type"), false)
		parts = append(parts, jsonv.NewObject(
			member("name", jsonv.OptionalString(part.FormName())), member("filename", jsonv.OptionalString(part.FileName())), member("type", jsonv.OptionalString(contentType)), body))
	}
}

// writeQuery returns a query or a form as an object with sorted keys, or nil if it
// is empty. A key that repeats has a list. Unlike url.ParseQuery, it drops nothing.
func writeQuery(query string) *jsonv.Value {
	unescape := func(text string) string {
		if plain, err := url.QueryUnescape(text); err == nil && utf8.ValidString(plain) {
			return plain
		}
		return text
	}
	values := map[string][]*jsonv.Value{}
	for pair := range strings.SplitSeq(query, "&") {
		if key, value, _ := strings.Cut(pair, "="); pair != "" {
			values[unescape(key)] = append(values[unescape(key)], jsonv.NewString(unescape(value)))
		}
	}
	var members []jsonv.Member
	for key, list := range values {
		if len(list) == 1 {
			members = append(members, member(key, list[0]))
		} else {
			members = append(members, member(key, jsonv.NewArray(list...)))
		}
	}
	return sortedObject(members)
}

// bodyOf returns the member of a request or response that holds its body, if any.
func bodyOf(message *jsonv.Value) jsonv.Member {
	for _, m := range message.Members() {
		if impliedType(m.Key) != "" {
			return m
		}
	}
	return jsonv.Member{}
}

// bodyBytes undoes writeBody, for a response.
func bodyBytes(body jsonv.Member) []byte {
	switch body.Key {
	case jsonBody:
		return body.Value.Raw()
	case formBody:
		form := url.Values{}
		for _, m := range body.Value.Members() {
			form[m.Key] = texts(m.Value)
		}
		return []byte(form.Encode())
	case binaryBody:
		data, _ := base64.StdEncoding.DecodeString(body.Value.Text()) // checked when it was loaded
		return data
	}
	return []byte(body.Value.Text())
}

// texts returns the values of a header or of a query's key. A person may have
// written a number or a boolean for one.
func texts(v *jsonv.Value) (values []string) {
	switch v.Kind() {
	case jsonv.String:
		return []string{v.Text()}
	case jsonv.Array:
		for _, item := range v.Items() {
			values = append(values, texts(item)...)
		}
		return values
	}
	return []string{v.String()}
}
