package golden

import (
	"fmt"
	"strings"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/golden/internal/masking"
	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

// An Instability is something in the answer to a call that would make its
// golden flake.
type Instability struct {
	// Call is the index of the call.
	Call int
	// Place is the call's result, at the first of Paths.
	Place contract.Place
	// Paths are where the answer is unstable. There are none if it is so as a whole.
	Paths []string
	// Message says what was seen, on one line.
	Message string
	// Mask is the one to add. It is zero if no mask would help, as when a call
	// succeeds and then fails.
	Mask Mask
	// Suspicion marks a value that only looks random, in a call that was not
	// repeated. It may well be a fixed id.
	Suspicion bool
}

// Unstable returns what would make the goldens of masked calls flake: each
// difference between an answer and its repeat, each time within minutes of now,
// and, as suspicions, random UUIDs in calls that were not repeated. The masks
// for one call, added together, make its two answers equal.
func Unstable(calls []contract.Call, now time.Time) []Instability {
	var arguments strings.Builder
	for _, call := range calls {
		arguments.Write(call.Arguments)
	}
	verdicts := map[string]bool{}
	given := func(value string) bool {
		if _, known := verdicts[value]; !known {
			verdicts[value] = strings.Contains(arguments.String(), value)
		}
		return verdicts[value]
	}

	var found []Instability
	for i, call := range calls {
		answer := maskable(&call.Answer)
		if answer == nil {
			continue
		}
		add := func(suggestions []masking.Suggestion, say func(masking.Suggestion) string, suspicion bool) {
			for _, s := range suggestions {
				place := resultPlace(call)
				if len(s.Paths) > 0 {
					place.Path = s.Paths[0]
				}
				found = append(found, Instability{i, place, s.Paths, where(s.Paths) + " " + say(s), Mask(s.Spec), suspicion})
			}
		}
		if call.Again == nil {
			add(masking.RandomIDs(answer, given), sayRandom, true)
		} else if !sameAnswer(call.Answer, *call.Again) {
			var suggestions []masking.Suggestion
			again, _ := parseAnswer(*call.Again) // Render reports JSON that is invalid
			suggestions, answer = masking.Suggest(answer, again)
			add(suggestions, sayChanged, false)
		}
		add(masking.Clocks(answer, now, given), sayClock, false)
	}
	return found
}

// sameAnswer reports whether two answers would have the same golden.
func sameAnswer(a, b contract.Answer) bool {
	x, _ := foldAnswer(a)
	y, _ := foldAnswer(b)
	return jsonv.Equal(x, y)
}

func where(paths []string) string {
	const most = 4
	if len(paths) > most {
		return fmt.Sprintf("result %s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.TrimSpace("result " + strings.Join(paths, ", "))
}

func sayChanged(s masking.Suggestion) string {
	switch {
	case s.Spec.Unordered != "":
		return "came in another order when the call was repeated"
	case s.Values[0] == s.Values[1]:
		return "changed when the call was repeated"
	}
	return fmt.Sprintf("changed when the call was repeated: %s, then %s", s.Values[0], s.Values[1])
}

func sayClock(s masking.Suggestion) string { return "holds the current time: " + s.Values[0] }

func sayRandom(s masking.Suggestion) string {
	return "holds a UUID that may be new on every run: " + s.Values[0]
}
