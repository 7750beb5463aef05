package masking

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

const uuidLength = 36

// findUUIDs returns where text has a UUID, of any version and in either case.
func findUUIDs(text string) (found [][]int) {
	for i := 0; i+uuidLength <= len(text); i++ {
		if text[i+8] == '-' && isUUID(text[i:i+uuidLength]) {
			found = append(found, []int{i, i + uuidLength})
			i += uuidLength - 1
		}
	}
	return found
}

func isUUID(text string) bool {
	const shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
	if len(text) != uuidLength {
		return false
	}
	for i := range uuidLength {
		if shape[i] == '-' && text[i] != '-' || shape[i] == 'x' && strings.IndexByte("0123456789abcdefABCDEF", text[i]) < 0 {
			return false
		}
	}
	return true
}

// isRandomUUID reports whether a UUID is of a version that is made anew each time.
func isRandomUUID(uuid string) bool {
	return strings.IndexByte("1467", uuid[14]) >= 0 && strings.IndexByte("89abAB", uuid[19]) >= 0
}

// timestampPattern matches a time as ISO 8601, HTTP, Go, C, Python and
// JavaScript write one. Its groups are the date and clock, then the offset.
var timestampPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		day    = `(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? `
		month  = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`
		iso    = `\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?`
		named  = day + `(?:\d\d? ` + month + `|` + month + ` \d\d?) \d{4} \d\d:\d\d:\d\d`
		unix   = day + month + ` [ \d]?\d \d\d:\d\d:\d\d(?: [A-Z]{3,4})? \d{4}`
		locale = `(?:\d\d?/\d\d?/\d{4},? )?\d\d?:\d\d:\d\d[ \x{202F}][AP]M`
		abbrev = `UTC|GMT|MSK|[CEW]ET|(?:[ACEW][CEKW]|NZ|[A-Z])[SD]T|[+-]\d{2,4}`
		zone   = `(?:Z| UTC| GMT)?(?: ?([+-]\d\d:?\d\d)(?: (?:` + abbrev + `)\b| \([A-Za-z ]+ Time\))?)?`
	)
	return regexp.MustCompile(`(` + iso + `|` + named + `|` + unix + `|` + locale + `)` + zone + `(?: m=[+-][\d.]+)?`)
})

// findTimestamps returns where text has a timestamp, with the bounds of the
// pattern's groups. Only the text around a clock's colon is searched.
func findTimestamps(text string) (found [][]int) {
	const before, after = 24, 96
	isDigit := func(i int) bool { return '0' <= text[i] && text[i] <= '9' }
	for i, floor := 1, 0; i+2 < len(text); i++ {
		if text[i] != ':' || !isDigit(i-1) || !isDigit(i+1) {
			continue
		}
		start := max(floor, i-before)
		match := timestampPattern().FindStringSubmatchIndex(text[start:min(len(text), i+after)])
		if match == nil || start+match[0] > i {
			continue
		}
		for j := range match {
			if match[j] >= 0 {
				match[j] += start
			}
		}
		found, floor, i = append(found, match), match[1], match[1]
	}
	return found
}

func isTimestamp(text string) bool { return timeForm(text) != "" }

// wallLayouts parse the date and clock that timestampPattern matches, once
// slashes are dashes and commas are gone.
var wallLayouts = []string{
	"2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04",
	"Mon 2 Jan 2006 15:04:05", "Mon Jan 2 2006 15:04:05", time.ANSIC, time.UnixDate, "1-2-2006 3:04:05 PM",
}

// clockSlack is how near to now a time must be to be taken for the clock.
const clockSlack = 10 * time.Minute

// isNearNow reports whether a match of findTimestamps is about now. One that
// gives no offset may be in UTC or in now's zone.
func isNearNow(text string, match []int, now time.Time) bool {
	wall := strings.NewReplacer("\u202f", " ", "/", "-", ", ", " ").Replace(text[match[2]:match[3]])
	zones := []*time.Location{time.UTC, now.Location()}
	if match[4] >= 0 {
		offset, _ := time.Parse("-0700", strings.ReplaceAll(text[match[4]:match[5]], ":", ""))
		zones = []*time.Location{offset.Location()}
	}
	for _, zone := range zones {
		dated := wall
		if strings.IndexByte(wall, ':') <= len("15") { // a time of today
			dated = now.In(zone).Format("1-2-2006 ") + wall
		}
		for _, layout := range wallLayouts {
			t, err := time.ParseInLocation(layout, dated, zone)
			if err == nil && now.Sub(t).Abs() <= clockSlack {
				return true
			}
		}
	}
	return false
}

// isEpochNearNow reports whether a number is about now, in seconds, milliseconds,
// microseconds or nanoseconds since 1970.
func isEpochNearNow(number string, now time.Time) bool {
	count, err := strconv.ParseFloat(number, 64)
	for perSecond := 1.0; err == nil && perSecond <= 1e9; perSecond *= 1000 {
		if off := count/perSecond - float64(now.Unix()); max(off, -off) <= clockSlack.Seconds() {
			return true
		}
	}
	return false
}
