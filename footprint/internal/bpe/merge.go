package bpe

import (
	"math/bits"

	"github.com/pkoukk/tiktoken-go"
)

// maxShort is the length of the longest piece that goes to tiktoken-go, whose
// merge is quadratic. Every position in such a piece has a bit in a uint64.
const maxShort = 63

// A merger counts the tokens of single pieces.
type merger struct {
	vocab  *vocabulary
	engine *tiktoken.Tiktoken
	// ranks is the engine's whole vocabulary. For each piece it is filled anew,
	// with the few tokens that can occur there.
	ranks map[string]int
}

func newMerger(v *vocabulary) *merger {
	const wholeText = `(?s).+`
	ranks := map[string]int{}
	core, err := tiktoken.NewCoreBPE(ranks, nil, wholeText)
	must(err)
	m := &merger{vocab: v, engine: tiktoken.NewTiktoken(core, nil, nil), ranks: ranks}
	if m.mergeShort("the") != 1 {
		panic("bpe: this release of tiktoken-go copies its ranks, so its counts would be wrong")
	}
	return m
}

func (m *merger) count(piece string) int {
	switch {
	case m.vocab.rank(piece) != noRank:
		return 1
	case len(piece) <= maxShort:
		return m.mergeShort(piece)
	}
	return m.mergeLong(piece)
}

func (m *merger) mergeShort(piece string) int {
	clear(m.ranks)
	m.addReachable(piece)
	return len(m.engine.EncodeOrdinary(piece))
}

// addReachable adds to ranks every token that a merge can form in piece: those
// that join two neighbours, each of which is a byte or such a token.
func (m *merger) addReachable(piece string) {
	var ends [maxShort + 1]uint64 // bit j of ends[i] is set if piece[i:j] can be formed
	for i := len(piece) - 1; i >= 0; i-- {
		ends[i] = 1 << (i + 1)
		for untried := ends[i+1]; untried != 0; untried &= untried - 1 {
			j := bits.TrailingZeros64(untried)
			if rank := m.vocab.rank(piece[i:j]); rank != noRank {
				m.ranks[piece[i:j]] = rank
				ends[i] |= 1 << j
				untried |= ends[j]
			}
		}
	}
}

// mergeLong counts a piece by making the merges that tiktoken-go would make, in
// its order: the pair of lowest rank first, and the leftmost among equals. Only
// the search for that pair differs, which here takes logarithmic time.
func (m *merger) mergeLong(piece string) int {
	n := len(piece)
	// A part is known by its start, and has its length at both of its ends.
	length := make([]uint8, n)
	for i := range length {
		length[i] = 1
	}
	next := func(start int) int { return start + int(length[start]) }
	pairRank := func(start int) int {
		if next(start) == n {
			return noRank
		}
		return m.vocab.rank(piece[start:next(next(start))])
	}

	pairs := newTournament(n, pairRank)
	for parts := n; ; parts-- {
		left, ok := pairs.winner()
		if !ok {
			return parts
		}
		right := next(left)
		end := next(right)
		length[left], length[end-1] = uint8(end-left), uint8(end-left)
		pairs.set(right, noRank)
		pairs.set(left, pairRank(left))
		if left > 0 {
			previous := left - int(length[left-1])
			pairs.set(previous, pairRank(previous))
		}
	}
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
