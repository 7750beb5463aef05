package contract

// Tokens is what tokens.tsv records: a count for each tool, and one for the
// instructions.
type Tokens struct {
	// Encoding names the vocabulary that counted, such as "o200k_base".
	Encoding string
	// Tools holds the counts by name. Tools that share a name add up.
	Tools        map[string]int
	Instructions int
	// KeyOrder is what the list costs, as the server sends it, beyond the sum of
	// Tools. Those are counted one by one, with their keys in the goldens' order.
	KeyOrder int
	// Whole marks the counts of format 1, which include icons and app-only
	// tools, and have no KeyOrder.
	Whole bool
}

// Total returns what the server costs.
func (t Tokens) Total() int { return t.Sum() + t.KeyOrder }

// Sum returns the sum of the counts of the tools and the instructions.
func (t Tokens) Sum() int {
	sum := t.Instructions
	for _, n := range t.Tools {
		sum += n
	}
	return sum
}
