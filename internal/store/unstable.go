package store

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/masking"
	"github.com/mcpsnap/mcpsnap/internal/text"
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
	// Suspicion marks a value that may as well be fixed.
	Suspicion bool
	// NewType marks a value whose type changed. Its placeholder would show that, so
	// Mask is for the object or list around it.
	NewType bool
}

// Unstable returns what would make the goldens of masked calls flake: each
// difference between an answer and its repeat, each time within minutes of now,
// and, as suspicions, today's date and the random UUIDs in calls that were not
// repeated. The masks for one call, added together, make its two answers equal.
func Unstable(calls []contract.Call, now time.Time) []Instability {
	arguments := make([]string, len(calls))
	for i, call := range calls {
		arguments[i] = string(call.Arguments)
		// What an upstream has said is the same in every replay, as an argument is.
		for _, e := range call.Exchanges {
			arguments = append(arguments, string(e.Response))
		}
	}
	adviser := masking.NewAdviser(arguments)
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
				found = append(found, Instability{i, place, s.Paths, where(s.Paths) + " " + say(s), s.Mask, suspicion, s.NewType})
			}
		}
		rest := answer // with the masks for its differences
		if call.Again == nil {
			add(adviser.RandomIDs(answer), sayRandom, true)
		} else if !sameAnswer(call.Answer, *call.Again) {
			var suggestions []masking.Suggestion
			again, _ := parseAnswer(*call.Again) // Render reports JSON that is invalid
			suggestions, rest = adviser.Differences(answer, again)
			add(suggestions, sayChanged, false)
		}
		add(adviser.Clocks(rest, now), sayClock, false)
		add(adviser.Today(rest, now), sayToday, true)
		adviser.Done(answer)
	}
	return found
}

// sameAnswer reports whether two answers would have the same golden.
func sameAnswer(a, b contract.Answer) bool {
	if reflect.DeepEqual(a, b) {
		return true
	}
	x, _ := foldAnswer(a)
	y, _ := foldAnswer(b)
	return jsonv.Equal(x, y)
}

// where names the paths as a message does: "result notes[].id, took".
func where(paths []string) string {
	list := text.List(paths, 4)
	if strings.HasPrefix(list, "result.") || strings.HasPrefix(list, "error.") {
		return list
	}
	return strings.TrimSpace("result " + list)
}

func sayChanged(s masking.Suggestion) string {
	switch {
	case s.Mask.Unordered != "":
		return "came in another order when the call was repeated"
	case s.NewType:
		return fmt.Sprintf("changed its type when the call was repeated: %s, then %s", s.Values[0], s.Values[1])
	case s.Values[0] == s.Values[1]:
		return "changed when the call was repeated"
	}
	return fmt.Sprintf("changed when the call was repeated: %s, then %s", s.Values[0], s.Values[1])
}

func sayClock(s masking.Suggestion) string { return "holds the current time: " + s.Values[0] }

func sayToday(s masking.Suggestion) string { return "holds today's date: " + s.Values[0] }

func sayRandom(s masking.Suggestion) string {
	return "holds a UUID that may be new on every run: " + s.Values[0]
}
