package store

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// The most bytes of a name that a file's name keeps: all of an ordinary name,
// and the start of any other.
const (
	maxPlainName = 80
	maxSlug      = 40
)

// SafeName returns a name for one file or folder that is valid on every system
// and leads nowhere else. An ordinary name, of ASCII letters, digits, "_", "-"
// and ".", stays as it is. Any other gives a readable part, "~" and a hash.
// Different names give different results, though two ordinary ones may differ
// only in case.
func SafeName(name string) string {
	device, _, _ := strings.Cut(name, ".")
	if name != "" && len(name) <= maxPlainName && !strings.ContainsFunc(name, unsafeRune) &&
		name[0] != '.' && name[len(name)-1] != '.' && !isDevice(device) {
		return name
	}
	slug := strings.Join(strings.FieldsFunc(name, func(r rune) bool { return unsafeRune(r) || r == '.' }), "_")
	if slug == "" {
		slug = "_"
	}
	return withHash(slug[:min(len(slug), maxSlug)], name)
}

func unsafeRune(r rune) bool { return !text.IsAlnum(r) && r != '_' && r != '-' && r != '.' }

// isDevice reports whether Windows keeps a name for a device.
func isDevice(name string) bool {
	if len(name) == 4 && '0' <= name[3] && name[3] <= '9' {
		return strings.EqualFold(name[:3], "COM") || strings.EqualFold(name[:3], "LPT")
	}
	return len(name) == 3 && slices.Contains([]string{"CON", "PRN", "AUX", "NUL"}, strings.ToUpper(name))
}

func withHash(stem, id string) string {
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("%s~%x", stem, sum[:6])
}

// A fileRequest is the file that a tool or a call asks for.
type fileRequest struct {
	stem string // the path that it would like, without ".json"
	id   string // what tells it from others that want the same
}

func toolFile(name string) fileRequest {
	return fileRequest{toolsDir + "/" + SafeName(name), toolsDir + "/" + name}
}

func callFile(method contract.Method, name, label string) fileRequest {
	prefix := callsDir + "/"
	if key := subjectKey(method); key != "tool" {
		prefix += key + "@"
	}
	c := fileRequest{prefix + SafeName(name), prefix + name}
	if label != "" {
		c.stem += "." + SafeName(label)
		c.id += "\x00" + label
	}
	return c
}

// paths returns the file that is assigned if another request wants the same path,
// and then the usual one.
func (c fileRequest) paths() []string {
	return []string{withHash(c.stem, c.id) + ".json", c.stem + ".json"}
}

// assignFiles gives each request a file of its own, even where case does not count.
// If several want one path, each gets a hash, except one whose name is exactly that
// path in lower case. Equal requests are numbered in their order.
func assignFiles(requests []fileRequest) []string {
	first := make(map[string]string, len(requests))
	contested := map[string]bool{}
	for _, c := range requests {
		folded := strings.ToLower(c.stem)
		if id, taken := first[folded]; !taken {
			first[folded] = c.id
		} else if id != c.id {
			contested[folded] = true
		}
	}
	names := make([]string, len(requests))
	seen := make(map[string]int, len(requests))
	for i, c := range requests {
		if folded := strings.ToLower(c.stem); contested[folded] && c.id != folded {
			c.stem = withHash(c.stem, c.id)
		}
		if seen[c.stem]++; seen[c.stem] > 1 {
			c.stem = fmt.Sprintf("%s~%d", c.stem, seen[c.stem])
		}
		names[i] = c.stem + ".json"
	}
	return names
}
