package schemadiff

import "github.com/mcpsnap/mcpsnap/internal/jsonv"

// Each proof can cost as much as the whole schema, so their number must not grow
// with it. Past maxTries, or maxFailures that ran into a limit, no more are tried.
// Harm that is sure needs no proof, and gets a witness only within witnessSteps.
const (
	maxTries     = 256
	maxFailures  = 2
	witnessSteps = baseSteps
)

// A prover confirms evidence against the two whole schemas.
type prover struct {
	*reader
	source, target         *term
	tries, failures, spent int
}

func (p *prover) prove(e *evidence) (witness *jsonv.Value, verdict Verdict) {
	exhausted := p.tries >= maxTries || p.failures >= maxFailures
	switch {
	case e.sure && (e.values == nil || exhausted || p.spent > witnessSteps):
		return nil, Certain
	case e.values == nil:
		return nil, Unproved
	case exhausted:
		return nil, CutShort
	}
	p.tries++
	abandoned := p.afresh(func() { witness, verdict = p.tryCandidates(e) }) != ""
	p.spent += p.allowance - p.steps
	if !abandoned {
		return witness, verdict
	}
	p.failures++
	if e.sure {
		return nil, Certain
	}
	return nil, CutShort
}

// tryCandidates tries the candidates of e. One that both schemas admit shows that some
// other keyword makes up for the edit, so the harm is no longer sure.
func (p *prover) tryCandidates(e *evidence) (*jsonv.Value, Verdict) {
	verdict := Unproved
	if e.sure {
		verdict = Certain
	}
	for v := range take(e.values, 32) {
		if !p.admits(p.source, v) {
			continue
		}
		if !p.admits(p.target, v) {
			confirmed := false
			if attempt(func() { confirmed = p.confirms(p.source, v) && !p.confirms(p.target, v) }) != "" {
				// The validator takes no schema that is invalid or huge. The harm
				// stands, but only a witness that it confirmed is shown.
				return nil, Certain
			}
			if confirmed {
				return v, Certain
			}
		}
		verdict = Unproved
	}
	return nil, verdict
}

// confirms asks the validator whether a whole schema admits v.
func (p *prover) confirms(root *term, v *jsonv.Value) bool {
	return root == p.anything || p.validates(root.first(), v)
}
