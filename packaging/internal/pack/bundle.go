package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"hash/crc32"
	"io/fs"
	"strings"
	"time"
)

// A file is one entry of a bundle.
type file struct {
	name       string
	data       []byte
	executable bool
}

func (f file) in(dir string) file {
	f.name = dir + "/" + f.name
	return f
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

// A bundle is a gzipped tar file if its name ends in "gz", and else a zip file.
type bundle struct {
	name  string
	files []file
}

// modified is the time of every entry.
var modified = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func (b bundle) bytes() ([]byte, error) {
	if strings.HasSuffix(b.name, "gz") {
		return tarGzip(b.files)
	}
	return zipFile(b.files)
}

func tarGzip(files []file) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	w := tar.NewWriter(compressed)
	for _, f := range files {
		if err := w.WriteHeader(&tar.Header{Name: f.name, Mode: int64(f.mode()), Size: int64(len(f.data)), ModTime: modified}); err != nil {
			return nil, err
		}
		if _, err := w.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.Close(), compressed.Close())
	return out.Bytes(), err
}

// zipFile compresses each file ahead of its header. Otherwise its size would
// follow it in a data descriptor, and PyPI refuses a wheel that has one.
func zipFile(files []file) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range files {
		var deflated bytes.Buffer
		deflater, _ := flate.NewWriter(&deflated, flate.DefaultCompression) // the level is valid
		_, err := deflater.Write(f.data)
		if err = errors.Join(err, deflater.Close()); err != nil {
			return nil, err
		}
		const deflateVersion = 20 // of the zip format
		header := &zip.FileHeader{
			Name: f.name, Method: zip.Deflate, CreatorVersion: deflateVersion, ReaderVersion: deflateVersion,
			CRC32: crc32.ChecksumIEEE(f.data), CompressedSize64: uint64(deflated.Len()), UncompressedSize64: uint64(len(f.data)),
		}
		header.SetMode(f.mode())
		header.SetModTime(modified) //nolint:staticcheck // CreateRaw takes no notice of Modified
		entry, err := w.CreateRaw(header)
		if err == nil {
			_, err = deflated.WriteTo(entry)
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}
