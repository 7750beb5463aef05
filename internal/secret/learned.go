package secret

import "slices"

// MeansCredential reports whether a name leaves no doubt that its value is a
// credential, as "api_key" does and "key" does not.
func MeansCredential(name string) bool { return meaningOf(name) >= token }

// With returns a set whose results and messages also hide a value that was met
// during the run, such as a token that an API has issued. Values may share a stand-in.
func (s *Set) With(value, standIn string) *Set {
	var with Set
	if s != nil {
		with = *s
	}
	if CouldBe(value) && !slices.ContainsFunc(with.secrets, func(known secret) bool { return known.text == value }) {
		with.secrets = append(slices.Clip(with.secrets), newSecret(value, standIn))
	}
	return &with
}
