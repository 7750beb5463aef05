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
	return m.mergeLong(piece, firstWindow)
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
