package bpe

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"io"
	"sync"

	"github.com/pkoukk/tiktoken-go-loader/assets"
)

const (
	// noRank is the rank of what is not a token, and is above all others.
	noRank = 1<<24 - 1
	// maxToken is the length of the longest token.
	maxToken = 128
	// maxLine is more than the length of any line of a vocabulary.
	maxLine = 2 * maxToken
)

// A vocabulary finds ranks in an embedded file, which has a line for each token:
// its bytes in base64, a space, and its rank. The file is neither kept in a
// copy nor decoded. A vocabulary is not safe for concurrent use.
type vocabulary struct {
	file io.ReaderAt
	// Each half of the file has a table, so that two cores can fill them.
	tables    [2]*table
	key, line [maxLine]byte // room for one lookup
}

func openVocabulary(encoding string) *vocabulary {
	file, err := assets.Assets.Open(encoding + ".tiktoken")
	must(err)
	info, err := file.Stat()
	must(err)
	v := &vocabulary{file: file.(io.ReaderAt)}

	size := int(info.Size())
	middle := size/2 + bytes.IndexByte(v.read(v.line[:], size/2), '\n') + 1
	var wg sync.WaitGroup
	wg.Go(func() { v.tables[0] = v.index(0, middle) })
	wg.Go(func() { v.tables[1] = v.index(middle, size) })
	wg.Wait()
	return v
}

// index returns the table of the lines between two offsets.
func (v *vocabulary) index(offset, end int) *table {
	t := new(table)
	room := make([]byte, 16<<10)
	var batch []slot // hashing many lines and then storing them beats taking turns
	for offset < end {
		lines := v.read(room[:min(len(room), end-offset)], offset)
		for n := bytes.IndexByte(lines, '\n'); n >= 0; n = bytes.IndexByte(lines, '\n') {
			s := hash(lines[:keyLength(n)])
			s.entry |= uint32(offset)
			batch = append(batch, s)
			lines, offset = lines[n+1:], offset+n+1
		}
		for _, s := range batch {
			t.add(s)
		}
		batch = batch[:0]
	}
	return t
}

// keyLength returns the length of the base64 in a line of the given length.
// Base64 comes in fours, and the space and the rank take four to seven bytes,
// except on the first hundred lines, whose tokens are single bytes.
func keyLength(line int) int { return max(line&^3-4, 4) }

// rank returns the rank of a token, or noRank.
func (v *vocabulary) rank(token string) int {
	if len(token) > maxToken {
		return noRank
	}
	key := base64.StdEncoding.AppendEncode(v.key[:0], append(v.line[:0], token...))
	s := hash(key)
	key = append(key, ' ')
	for _, t := range v.tables {
		for b, more := s.bucket, true; more; b = (b + 1) % buckets {
			for _, entry := range t.entries[b][:t.filled[b]] {
				if entry&^offsetMask != s.entry {
					continue
				}
				line := v.read(v.line[:len(key)+len("999999\n")], int(entry&offsetMask))
				if rest, ok := bytes.CutPrefix(line, key); ok {
					return numberBeforeNewline(rest)
				}
			}
			more = t.filled[b] == bucketSize
		}
	}
	return noRank
}

// read fills room from the file, or as much of it as the file has left.
func (v *vocabulary) read(room []byte, offset int) []byte {
	n, err := v.file.ReadAt(room, int64(offset))
	if err != io.EOF {
		must(err)
	}
	return room[:n]
}

func numberBeforeNewline(text []byte) int {
	n := 0
	for i := 0; text[i] != '\n'; i++ {
		n = 10*n + int(text[i]-'0')
	}
	return n
}

const (
	buckets    = 10_000 // for up to some 110,000 lines
	bucketSize = 16
	offsetMask = 1<<22 - 1
)

// A table tells at which offsets a token's line may be. A bucket is one cache
// line, and what a full one cannot take goes to the next.
type table struct {
	// An entry is a line's offset, below some bits of its token's hash.
	entries [buckets][bucketSize]uint32
	filled  [buckets]uint8
}

// A slot is an entry and the first bucket that it may be in.
type slot struct{ bucket, entry uint32 }

func (t *table) add(s slot) {
	b := s.bucket
	for t.filled[b] == bucketSize {
		b = (b + 1) % buckets
	}
	n := t.filled[b]
	t.entries[b][n], t.filled[b] = s.entry, n+1
}

// hash returns the slot of a token in base64, with no offset yet. The twelve
// characters that it reads are all of most tokens, and enough of the rest.
func hash(key []byte) slot {
	const odd = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio
	four := func(i int) uint64 { return uint64(binary.LittleEndian.Uint32(key[i:])) }
	n := len(key)
	h := ((four(0)<<32|four(n/2-2))*odd ^ four(n-4)<<8 ^ uint64(n)) * odd
	return slot{bucket: uint32(h >> 32 * buckets >> 32), entry: uint32(h>>14) &^ offsetMask}
}

// must panics on an error that only a broken build can cause: what fails is a
// file or a pattern that is compiled in, whatever the text.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
