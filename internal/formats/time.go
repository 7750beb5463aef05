package formats

import (
	"strings"
	"time"
)

// Times are read by hand and not with an expression, since core checks each one
// that a tool returns.

func isDateTime(s string, needsZone bool) bool {
	const n = len(time.DateOnly)
	return len(s) > n && strings.ContainsAny(s[n:n+1], "Tt \t\n\v\f\r") && isDate(s[:n]) && isTime(s[n+1:], needsZone)
}

func isDate(s string) bool {
	century, year, month, day := twoDigits(s, 0), twoDigits(s, 2), twoDigits(s, 5), twoDigits(s, 8)
	if len(s) != len(time.DateOnly) || s[4] != '-' || s[7] != '-' || century < 0 || year < 0 || month < 1 || month > 12 || day < 1 {
		return false
	}
	return day <= 28 || time.Date(century*100+year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() == day
}

func isTime(s string, needsZone bool) bool {
	hour, minute, second := twoDigits(s, 0), twoDigits(s, 3), twoDigits(s, 6)
	if min(hour, minute, second) < 0 || s[2] != ':' || s[5] != ':' {
		return false
	}
	zone := s[len(time.TimeOnly):]
	if fraction, ok := strings.CutPrefix(zone, "."); ok {
		if zone = strings.TrimLeft(fraction, "0123456789"); zone == fraction {
			return false
		}
	}
	offset, ok := zoneOffset(zone)
	if !ok || needsZone && zone == "" {
		return false
	}
	if hour <= 23 && minute <= 59 && second <= 59 {
		return true
	}
	const day = 24 * 60
	utc := hour*60 + minute - offset
	return second <= 60 && (utc == day-1 || utc == -1) // a leap second ends a day of UTC
}

// zoneOffset reads nothing, Z, or an offset such as +01, +0130 or -01:30.
func zoneOffset(zone string) (minutes int, ok bool) {
	hour, minute := twoDigits(zone, 1), 0
	switch {
	case zone == "" || zone == "Z" || zone == "z":
		return 0, true
	case len(zone) == len("+0130"), len(zone) == len("+01:30") && zone[3] == ':':
		minute = twoDigits(zone, len(zone)-2)
	case len(zone) != len("+01"):
		return 0, false
	}
	ok = 0 <= hour && hour <= 23 && 0 <= minute && minute <= 59
	if zone[0] == '-' {
		return -(hour*60 + minute), ok
	}
	return hour*60 + minute, ok && zone[0] == '+'
}

// twoDigits returns the number at s[i:i+2], or -1 if there is none.
func twoDigits(s string, i int) int {
	if len(s) < i+2 || s[i]-'0' > 9 || s[i+1]-'0' > 9 {
		return -1
	}
	return int(s[i]-'0')*10 + int(s[i+1]-'0')
}
