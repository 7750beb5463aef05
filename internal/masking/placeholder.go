package masking

import (
	"regexp"
	"strings"
	"sync"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A placeholder has a name, a number if it stands for an id, and a type unless
// it stands for an ordinary string:
//
//	<masked>  <noteId-2>  <masked as null>  <id-1 as number>  <timestamp as HTTP date>
//
// The type is a JSON type or the form of a time.
const typeMark = " as "

// The forms of a time. Each takes in all that one line of a server's code can
// give on some run or machine: any zone, and any number of digits after the minute.
const (
	isoTime     = "ISO 8601"              // 2031-03-04T17:06:07Z
	isoLocal    = "ISO 8601 without zone" // 2031-03-04T17:06:07
	isoDate     = "ISO 8601 date"         // 2031-03-04
	spacedTime  = "Y-M-D time"            // 2031-03-04 17:06:07
	slashedTime = "Y/M/D time"            // 2031/03/04 17:06:07
	httpDate    = "HTTP date"             // Tue, 04 Mar 2031 17:06:07 GMT
	jsDate      = "JavaScript date"       // Tue Mar 04 2031 17:06:07 GMT+0100
	unixDate    = "Unix date"             // Tue Mar  4 17:06:07 2031
	usTime      = "M/D/Y time"            // 3/4/2031, 5:06:07 PM
	clockTime   = "time of day"           // 5:06:07 PM
)

var typePattern = strings.Join([]string{
	"null", "boolean", "number", "array", "object",
	isoTime, isoLocal, isoDate, spacedTime, slashedTime, httpDate, jsDate, unixDate, usTime, clockTime,
}, "|")

// placeholderPattern has the groups name, number and type.
var placeholderPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<(\w+)(?:-(\d+))?(?:` + typeMark + `(` + typePattern + `))?>`)
})

var typedPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(<\w+(?:-\d+)?)` + typeMark + `(?:` + typePattern + `)>`)
})

// Untyped returns text, or compact JSON, with the types taken out of its
// placeholders. That is how goldens of format 1 have them.
func Untyped(text string) string {
	if !strings.Contains(text, typeMark) {
		return text
	}
	return typedPattern().ReplaceAllString(text, "$1>")
}

// TypeOf returns the JSON type that a value of a masked answer had before it was
// masked, and its form if it is a masked time. Masked reports whether the whole
// of v is a placeholder.
func TypeOf(v *jsonv.Value) (kind jsonv.Kind, timeForm string, masked bool) {
	typ, masked := placeholderType(v.Text())
	for kind := jsonv.Null; kind <= jsonv.Object; kind++ {
		if typ == kind.String() {
			return kind, "", true
		}
	}
	return v.Kind(), typ, masked
}

// placeholderType returns the type in text, if text is one placeholder.
func placeholderType(text string) (typ string, ok bool) {
	if !strings.HasPrefix(text, "<") || !strings.HasSuffix(text, ">") {
		return "", false
	}
	if match := placeholderPattern().FindStringSubmatch(text); match != nil && match[0] == text {
		return match[3], true
	}
	return "", false
}

// typeFor returns the type for a placeholder that stands for the whole of v.
func typeFor(v *jsonv.Value) string {
	text := v.Text()
	if v.Kind() != jsonv.String {
		return v.Kind().String()
	} else if typ, ok := placeholderType(text); ok {
		return typ // the adviser masks answers that are masked already
	} else if len(text) == len("2031-03-04") && datePattern().MatchString(text) {
		return isoDate
	}
	return timeForm(text)
}

// timeForm returns the form of a timestamp, and "" for any other text.
func timeForm(text string) string {
	found := findTimestamps(text)
	if len(found) != 1 || found[0][0] != 0 || found[0][1] != len(text) {
		return ""
	}
	wall, zone := text[:found[0][3]], text[found[0][3]:]
	words := strings.Fields(wall)
	switch {
	case strings.HasSuffix(wall, "M") && strings.Contains(wall, "/"):
		return usTime
	case strings.HasSuffix(wall, "M"):
		return clockTime
	case wall[4] == '/':
		return slashedTime
	case wall[4] == '-' && len(words) > 1:
		return spacedTime
	case wall[4] == '-' && zone == "":
		return isoLocal
	case wall[4] == '-':
		return isoTime
	case words[1][0] <= '9':
		return httpDate
	case strings.Contains(words[3], ":"):
		return unixDate
	}
	return jsDate
}
