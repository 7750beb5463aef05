package contract

// Tokens is what tokens.tsv records: a count for each tool, and one for the
// instructions.
type Tokens struct {
	// Encoding names the vocabulary that counted, such as "o200k_base".
	Encoding string
	// Tools holds the counts by name. Tools that share a name add up.
	Tools        map[string]int
	Instructions int
}

// Sum returns the total of all the counts.
func (t Tokens) Sum() int {
	sum := t.Instructions
	for _, n := range t.Tools {
		sum += n
	}
	return sum
}
