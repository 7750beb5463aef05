package bpe

import "slices"

// firstWindow is the number of bytes of a long piece that are merged at a time.
const firstWindow = 4 << 10

// mergeLong counts a piece that is too long for tiktoken-go, a window at a time.
//
// A row of tokens is what a text merges into exactly if each two neighbours are
// what their own bytes merge into, because the first merge across a border in
// the row would also happen in that pair alone. So two windows can be joined at
// a token on which they agree: it has such a neighbour on its left in the one,
// and on its right in the other. If they disagree, wider windows are tried, in
// the end one that holds the whole piece.
func (m *merger) mergeLong(piece string, window int) int {
	tokens := 0
	var joint uint8 // the length of the token that the next window must start with
	for rest := piece; ; {
		lengths := m.mergeWindow(rest[:min(window, len(rest))])
		// The last tokens of a window may change with the text that follows.
		trusted := window * 15 / 16
		if len(rest) <= window {
			trusted = len(rest)
		}
		at := 0
		for at+int(lengths[at]) < trusted {
			at += int(lengths[at])
			tokens++
		}
		switch last := len(rest) <= window; {
		case joint != 0 && joint != lengths[0], !last && at == 0:
			return m.mergeLong(piece, 2*window)
		case last:
			return tokens + 1
		}
		rest, joint = rest[at:], lengths[at]
	}
}

// mergeWindow makes the merges that tiktoken-go would make, in its order: the
// pair of lowest rank first, and the leftmost among equals. Only the search for
// that pair differs. It returns each token's length, at the token's first and
// last position.
func (m *merger) mergeWindow(text string) []uint8 {
	lengths := slices.Repeat([]uint8{1}, len(text))
	next := func(start int) int { return start + int(lengths[start]) }
	pairRank := func(start int) int {
		if next(start) == len(text) {
			return noRank
		}
		return m.vocab.rank(text[start:next(next(start))])
	}

	pairs := newTournament(len(text), pairRank)
	for left, ok := pairs.winner(); ok; left, ok = pairs.winner() {
		right := next(left)
		end := next(right)
		lengths[left], lengths[end-1] = uint8(end-left), uint8(end-left)
		pairs.set(right, noRank)
		pairs.set(left, pairRank(left))
		if left > 0 {
			previous := left - int(lengths[left-1])
			pairs.set(previous, pairRank(previous))
		}
	}
	return lengths
}

// A tournament finds the first position that has the lowest rank. Its second
// half has an entry for each position, and entry i of its first half is the
// lesser of entries 2i and 2i+1.
type tournament []uint64

// An entry is a rank and then a position, so that entries compare as both do.
const positionBits = 40

func entry(position, rank int) uint64 { return uint64(rank)<<positionBits | uint64(position) }

func newTournament(n int, rank func(position int) int) tournament {
	t := make(tournament, 2*n)
	for i := range n {
		t[n+i] = entry(i, rank(i))
	}
	for i := n - 1; i > 0; i-- {
		t[i] = min(t[2*i], t[2*i+1])
	}
	return t
}

func (t tournament) set(position, rank int) {
	least := entry(position, rank)
	for i := len(t)/2 + position; i > 0 && t[i] != least; i /= 2 {
		t[i] = least
		least = min(least, t[i^1])
	}
}

// winner returns the position, and false if none has a rank.
func (t tournament) winner() (position int, ok bool) {
	return int(t[1] & (1<<positionBits - 1)), t[1]>>positionBits != noRank
}
