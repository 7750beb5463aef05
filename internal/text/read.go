package text

import (
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSize is the most bytes that are read.
const maxSize = 128 << 20

// Read returns all of r as UTF-8, decoded as its byte order mark says.
func Read(r io.Reader, name string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, maxSize>>20)
	}
	if data = Decode(data); !utf8.Valid(data) {
		return nil, fmt.Errorf("%s is not UTF-8, and has no byte order mark to say what it is", name)
	}
	return data, nil
}

// Decode returns data as UTF-8 if it starts with a byte order mark, and else as it is.
func Decode(data []byte) []byte {
	if len(data) == 0 || data[0] < 0xEF { // no mark starts so, and a large file is spared a copy
		return data
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // what is invalid becomes U+FFFD
	return decoded
}

// ReadFile is Read for the named file.
func ReadFile(name string) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // it was only read
	return Read(f, name)
}
