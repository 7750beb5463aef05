package tokens

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcpsnap/mcpsnap/internal/text"
)

// restates reports whether a description has the words of a field's name and
// no others, as "The ID of the task." has those of taskId.
func restates(description, name string) bool {
	const roomForFillers = 24
	if description == "" || len(description) > 2*len(name)+roomForFillers {
		return false
	}
	said := words(strings.TrimRight(description, ". "))
	return len(said) > 0 && slices.Equal(said, words(name))
}

// words returns the words of a phrase or an identifier that carry meaning, in
// lower case and sorted. A sign such as % or $ stays, as it says something.
func words(phrase string) []string {
	all := strings.FieldsFunc(text.SpaceCamelCase(phrase), func(r rune) bool { return r == '_' || r == '-' || unicode.IsSpace(r) })
	list := slices.DeleteFunc(all, func(word string) bool {
		return word == "the" || word == "a" || word == "an" || word == "of"
	})
	slices.Sort(list)
	return list
}
