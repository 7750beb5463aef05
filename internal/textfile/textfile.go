// Package textfile reads the files that people hand to mcpsnap.
package textfile

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding"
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
	data, _, err = transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	if err != nil {
		return nil, fmt.Errorf("%s is not UTF-8, and has no byte order mark to say what it is", name)
	}
	return data, nil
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
