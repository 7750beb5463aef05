package regular

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/internal/ecma"
)

// A machine is one compiled pattern.
type machine struct {
	*syntax.Prog
	wanted  bool
	visited []int // the last round in which each instruction was reached
	round   int
}

// compile returns the machines of those patterns that are regular.
func compile(patterns []string, wanted bool) []*machine {
	var machines []*machine
	for _, pattern := range patterns {
		if translated, err := ecma.ToGo(pattern); err == nil { // or else it may be written for Go or Python
			pattern = translated
		}
		parsed, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			continue
		}
		if prog, err := syntax.Compile(parsed.Simplify()); err == nil {
			machines = append(machines, &machine{Prog: prog, wanted: wanted, visited: make([]int, len(prog.Inst))})
		}
	}
	return machines
}

// step feeds a letter, or -1 for the end of the text, to the running threads
// and to a fresh one. A machine that has matched stays matched.
func (m *machine) step(threads []uint32, last, letter rune, work *int) (next []uint32, matched bool) {
	context := syntax.EmptyOpContext(last, letter)
	m.round++
	for todo := append(slices.Clip(threads), uint32(m.Start)); len(todo) > 0; {
		pc := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if m.visited[pc] == m.round {
			continue
		}
		m.visited[pc] = m.round
		*work++
		switch inst := &m.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return []uint32{pc}, true
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			todo = append(todo, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				todo = append(todo, inst.Out)
			}
		default:
			if inst.MatchRune(letter) {
				next = append(next, inst.Out)
			}
		}
	}
	slices.Sort(next)
	return slices.Compact(next), false
}

// alphabet returns one letter of each set that the machines cannot tell apart,
// the most readable first.
func alphabet(machines []*machine) []rune {
	letters := []rune("abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.!@#/:+ é\n")
	var tests []*syntax.Inst
	seen := map[*rune]bool{} // the copies of a repeated class share its ranges
	for _, m := range machines {
		for i := range m.Inst {
			if inst := &m.Inst[i]; len(inst.Rune) > 0 && !seen[&inst.Rune[0]] {
				seen[&inst.Rune[0]] = true
				tests = append(tests, inst)
				for _, edge := range inst.Rune {
					letters = append(letters, edge, edge+1)
				}
			}
		}
	}
	sets := map[string]bool{}
	return slices.DeleteFunc(letters, func(letter rune) bool {
		set := []byte{byte(syntax.EmptyOpContext(letter, -1))}
		for _, test := range tests {
			set = append(set, byte(min(test.MatchRunePos(letter)+1, 1)))
		}
		if !utf8.ValidRune(letter) || sets[string(set)] {
			return true
		}
		sets[string(set)] = true
		return false
	})
}
