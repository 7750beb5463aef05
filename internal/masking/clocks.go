package masking

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

var (
	epochPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(\d{10,19})(?:\.\d+)?\b`) })
	datePattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{4}-\d\d-\d\d`) })
)

// Clocks suggests masks for the times in an answer that are about now.
func (a *Adviser) Clocks(answer *jsonv.Value, now time.Time) (found []Suggestion) {
	eachText(answer, func(path, text string) {
		note := func(mask Mask, value string) {
			if len(found) < maxSuggestions && !a.given[value] {
				found = merge(found, Suggestion{Mask: mask, Paths: []string{path}, Values: [2]string{value}})
			}
		}
		for _, match := range findTimestamps(text) {
			if isNearNow(text, match, now) {
				note(Mask{Preset: timestampPreset}, text[match[0]:match[1]])
			}
		}
		for _, match := range epochPattern().FindAllStringSubmatch(text, -1) {
			switch {
			case !isEpochNearNow(match[0], now):
			case match[0] == text && path != "":
				note(Mask{Path: path}, text)
			default:
				note(Mask{Pattern: fmt.Sprintf(`\b(?P<timestamp>\d{%d}(?:\.\d+)?)\b`, len(match[1]))}, match[0])
			}
		}
	})
	return found
}

// Today suggests masks for today's date, alone or in a time that is not about
// now, such as an expiry. It may as well be a fixed date that was written today.
func (a *Adviser) Today(answer *jsonv.Value, now time.Time) (found []Suggestion) {
	dates := []string{now.Format(time.DateOnly), now.UTC().Format(time.DateOnly)}
	eachText(answer, func(path, text string) {
		for _, date := range dates {
			at := strings.Index(text, date)
			if at < 0 || a.given[date] {
				continue
			}
			mask := Mask{Pattern: `(?P<date>` + datePattern().String() + `)`}
			if times := findTimestamps(text[at:]); len(times) > 0 && times[0][0] == 0 {
				mask = Mask{Preset: timestampPreset}
				if isNearNow(text[at:], times[0], now) {
					continue
				}
			}
			found = merge(found, Suggestion{Mask: mask, Paths: []string{path}, Values: [2]string{date}})
		}
	})
	return found
}

// RandomIDs suggests a mask if an answer has UUIDs of a random kind.
func (a *Adviser) RandomIDs(answer *jsonv.Value) (found []Suggestion) {
	eachText(answer, func(path, text string) {
		for _, at := range findUUIDs(text) {
			if uuid := text[at[0]:at[1]]; isRandomUUID(uuid) && !a.given[uuid] {
				found = merge(found, Suggestion{Mask: Mask{Preset: uuidPreset}, Paths: []string{path}, Values: [2]string{uuid}})
			}
		}
	})
	return found
}

func eachText(answer *jsonv.Value, visit func(path, text string)) {
	newTree(answer).walk(func(at location, n *node) {
		for _, text := range n.texts() {
			visit(at.path, text)
		}
	})
}
