package handoff

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"sync"

	"github.com/mcpsnap/mcpsnap/internal/secret"
)

// A test binary that crashes prints whatever it panicked with, and the command
// quotes that. So each suite tells the command its secrets before it starts.
// They go by way of a file, under a key that is never on disk.

// NewKey returns a key for a [Request].
func NewKey() []byte {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // it never fails
	return key
}

func (r Request) cipher() (cipher.AEAD, error) {
	block, err := aes.NewCipher(r.Key)
	if err != nil {
		return nil, errors.New("the mcpsnap command is older than the mcptest in go.mod; upgrade it")
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// TellSecrets hands the command the secrets of a suite, if it asked for a report.
func (r Request) TellSecrets(from secret.Sources) error {
	if r.ReportDir == "" {
		return nil
	}
	lock, lockErr := r.cipher()
	plain, err := json.Marshal(from)
	if err = errors.Join(lockErr, err); err != nil {
		return err
	}
	file, err := os.CreateTemp(r.ReportDir, "*.secrets")
	if err != nil {
		return err
	}
	_, err = file.Write(lock.Seal(nil, nil, plain, nil))
	return errors.Join(err, file.Close())
}

// Redactor returns a function that takes out of a text the secrets of every
// suite, and those in this process's environment. It reads them at its first
// call, which must come after the tests have ended.
func (r Request) Redactor() func(text string) (string, error) {
	read := sync.OnceValues(r.readSecrets)
	own := sync.OnceValue(func() *secret.Set { return secret.New(secret.Sources{Inherited: os.Environ()}) })
	return func(text string) (string, error) {
		sets, err := read()
		if err != nil {
			return "", err
		}
		for _, set := range sets {
			text = set.Known(text)
		}
		return own().Text(text), nil
	}
}

// readSecrets returns the secrets that each suite has told.
func (r Request) readSecrets() (sets []*secret.Set, _ error) {
	lock, err := r.cipher()
	if err != nil {
		return nil, err
	}
	dir := os.DirFS(r.ReportDir)
	names, _ := fs.Glob(dir, "*.secrets") // the pattern is valid
	for _, name := range names {
		var from secret.Sources
		data, err := fs.ReadFile(dir, name)
		if err == nil {
			data, err = lock.Open(nil, nil, data, nil)
		}
		if err == nil {
			err = json.Unmarshal(data, &from)
		}
		if err != nil {
			return nil, err
		}
		sets = append(sets, secret.New(from))
	}
	return sets, nil
}
