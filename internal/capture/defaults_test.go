package capture

import "testing"

func TestAnAcceptedFormGetsItsDefaults(t *testing.T) {
	const params = `{"requestedSchema":{"properties":{"copies":{"default":1},"note":{"default":null},"paper":{"default":"A4"}}}}`
	for answer, want := range map[string]string{
		`{"action":"accept","content":{"paper":"A3"}}`: `{"action":"accept","content":{"paper":"A3","copies":1}}`,
		`{"action":"accept"}`:                          `{"action":"accept","content":{"copies":1,"paper":"A4"}}`,
		`{"action":"decline"}`:                         `{"action":"decline"}`,
	} {
		equal(t, string(withDefaults([]byte(answer), []byte(params))), want)
	}
}
