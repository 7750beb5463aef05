package regular

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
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
		parsed, err := syntax.Parse(forGo(pattern), syntax.Perl)
		if err != nil {
			continue
		}
		if prog, err := syntax.Compile(parsed.Simplify()); err == nil {
			machines = append(machines, &machine{Prog: prog, wanted: wanted, visited: make([]int, len(prog.Inst))})
		}
	}
	return machines
}

// forGo respells the parts of an ECMAScript pattern that Go reads otherwise.
func forGo(pattern string) string {
	const space = `\t-\r \xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	var out strings.Builder
	inClass := false
	for rest := pattern; rest != ""; {
		token := rest[:1]
		if token == `\` {
			token = rest[:min(2, len(rest))]
		}
		rest = rest[len(token):]
		switch {
		case token == `\u` && len(rest) >= 4 && rest[0] != '{':
			token, rest = `\x{`+rest[:4]+`}`, rest[4:]
		case token == `\u`:
			token = `\x`
		case token == `\s` && inClass:
			token = space
		case token == `\s`:
			token = "[" + space + "]"
		case token == `\S` && !inClass:
			token = "[^" + space + "]"
		case token == "." && !inClass:
			token = `[^\n\r\x{2028}\x{2029}]`
		case token == "[", token == "]":
			inClass = token == "["
		}
		out.WriteString(token)
	}
	return out.String()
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
