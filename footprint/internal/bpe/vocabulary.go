package bpe

import (
	"bytes"
	"encoding/base64"
	"hash/maphash"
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

	// A slot of a table holds some bits of a token's hash, above the offset of
	// its line plus one. An empty slot is zero.
	offsetMask = 1<<22 - 1
	tableSize  = 1 << 18
)

// A vocabulary finds ranks in an embedded file, which has a line for each token:
// its bytes in base64, a space, and its rank. The file is neither kept in a
// copy nor decoded. A vocabulary is not safe for concurrent use.
type vocabulary struct {
	file io.ReaderAt
	seed maphash.Seed
	// Each half of the file has a hash table, so that two cores can fill them.
	tables    [2]*table
	key, line [maxLine]byte // room for one lookup
}

type table [tableSize]uint32

func openVocabulary(encoding string) *vocabulary {
	file, err := assets.Assets.Open(encoding + ".tiktoken")
	must(err)
	info, err := file.Stat()
	must(err)
	v := &vocabulary{file: file.(io.ReaderAt), seed: maphash.MakeSeed()}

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
	for offset < end {
		lines := v.read(room[:min(len(room), end-offset)], offset)
		lines = lines[:bytes.LastIndexByte(lines, '\n')+1]
		for len(lines) > 0 {
			n := bytes.IndexByte(lines, ' ')
			i, tag := v.hash(lines[:n])
			for t[i] != 0 {
				i = (i + 1) % tableSize
			}
			t[i] = tag | uint32(offset+1)
			for lines[n] != '\n' {
				n++
			}
			lines, offset = lines[n+1:], offset+n+1
		}
	}
	return t
}

// hash returns the first slot to try for a token in base64, and its bits there.
func (v *vocabulary) hash(key []byte) (slot, tag uint32) {
	h := uint32(maphash.Bytes(v.seed, key))
	return h % tableSize, h &^ offsetMask
}

// rank returns the rank of a token, or noRank.
func (v *vocabulary) rank(token string) int {
	if len(token) > maxToken {
		return noRank
	}
	key := base64.StdEncoding.AppendEncode(v.key[:0], append(v.line[:0], token...))
	first, tag := v.hash(key)
	key = append(key, ' ')
	for _, t := range v.tables {
		for i := first; t[i] != 0; i = (i + 1) % tableSize {
			if t[i]&^offsetMask != tag {
				continue
			}
			line := v.read(v.line[:len(key)+len("999999\n")], int(t[i]&offsetMask)-1)
			if digits, ok := bytes.CutPrefix(line, key); ok {
				return leadingNumber(digits)
			}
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

// leadingNumber returns the number that ends at the first newline.
func leadingNumber(digits []byte) int {
	n := 0
	for i := 0; digits[i] != '\n'; i++ {
		n = 10*n + int(digits[i]-'0')
	}
	return n
}

// must panics on an error that only a broken build can cause: what fails is a
// file or a pattern that is compiled in, whatever the text.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
