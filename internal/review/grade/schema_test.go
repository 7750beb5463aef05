package grade_test

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

func parse(t testing.TB, text string) *jsonv.Value {
	t.Helper()
	v, err := jsonv.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func listing(tools ...*jsonv.Value) *contract.Snapshot {
	s := &contract.Snapshot{Origin: contract.ToolList}
	for _, tool := range tools {
		s.Tools = append(s.Tools, contract.Tool{Name: tool.Get("name").Text(), Raw: tool.Raw()})
	}
	return s
}

// summary gives the rule and path of each change.
func summary(changes []grade.Change) string {
	var lines []string
	for _, c := range changes {
		lines = append(lines, strings.TrimSpace(c.Rule+" "+c.Path))
	}
	return cmp.Or(strings.Join(lines, ", "), "none")
}

// checkChange holds a change to its rule's grade and, if it is about a schema
// of the given versions of a tool, to its pointer and witness.
func checkChange(t *testing.T, c grade.Change, before, after *jsonv.Value) {
	t.Helper()
	if !slices.ContainsFunc(grade.Rules(), func(r grade.Rule) bool { return r.ID == c.Rule && r.Grade == c.Grade }) {
		t.Errorf("%s is not a %s rule", c.Rule, c.Grade)
	}
	if c.In != contract.InInput && c.In != contract.InOutput {
		return
	}
	target := after
	for _, key := range jsonv.PointerKeys(c.Pointer) {
		target = target.Child(key)
	}
	if target == nil && c.Rule != "output-schema-removed" {
		t.Errorf("%s: nothing is at %s", c.Message, c.Pointer)
	}
	unproved := []string{"argument-removed", "output-field-removed", "output-schema-removed", "schema-broken", "schema-too-complex"}
	if c.Grade != grade.Breaking || slices.Contains(unproved, c.Rule) {
		return
	}
	if c.Witness == nil {
		t.Errorf("%s: no witness", c.Message)
		return
	}
	key := string(c.In) + "Schema"
	accepts := func(tool *jsonv.Value) bool {
		violations, err := schema.New(tool.Get(key)).Validate(jsonv.Of(c.Witness))
		if err != nil {
			t.Fatal(err)
		}
		return len(violations) == 0
	}
	if input := c.In == contract.InInput; accepts(before) != input || accepts(after) == input {
		t.Errorf("%s: the witness %s does not hold", c.Message, c.Witness)
	}
}

// asProperty makes a whole schema from that of a property x.
func asProperty(t *testing.T, x *jsonv.Value) *jsonv.Value {
	root := parse(t, `{"type":"object"}`)
	for _, key := range []string{"$schema", "$defs", "definitions"} {
		if x.Get(key) != nil {
			root, x = root.With(key, x.Get(key)), x.With(key, nil)
		}
	}
	return root.With("properties", jsonv.NewObject().With("x", x))
}

func TestSchemaEdits(t *testing.T) {
	for _, text := range strings.Split(strings.TrimSpace(read(t, "testdata/schemas.txt")), "\n\n")[1:] {
		lines := append(strings.Split(text, "\n"), "> none | none", "< none | none")
		t.Run(lines[0], func(t *testing.T) {
			schemas := []*jsonv.Value{parse(t, lines[1][2:]), parse(t, lines[2][2:])}
			if !strings.HasPrefix(lines[0], "root") {
				schemas = []*jsonv.Value{asProperty(t, schemas[0]), asProperty(t, schemas[1])}
			}
			for way, wants := range lines[3:5] {
				for i, want := range strings.Split(wants[2:], " | ") {
					tool, key := parse(t, `{"name":"t"}`), check.SchemaParts()[i].Key
					before, after := tool.With(key, schemas[way]), tool.With(key, schemas[1-way])
					changes := grade.Diff(listing(before), listing(after))
					if got := summary(changes); got != want {
						t.Errorf("%c %s: got %s, want %s", wants[0], key, got, want)
					}
					for _, c := range changes {
						t.Logf("%c %s: %s %.200s", wants[0], c.Grade, c.Message, c.Witness)
						checkChange(t, c, before, after)
					}
				}
			}
		})
	}
}

func TestToolEdits(t *testing.T) {
	var cases []struct {
		ID, Expect string
		Old, New   json.RawMessage
	}
	if err := json.Unmarshal([]byte(read(t, "testdata/edits.json")), &cases); err != nil {
		t.Fatal(err)
	}
	for _, edit := range cases {
		t.Run(edit.ID, func(t *testing.T) {
			before, after := jsonv.Of(edit.Old), jsonv.Of(edit.New)
			var grades []string
			for _, c := range grade.Diff(listing(before), listing(after)) {
				grades = append(grades, string(c.Grade))
				checkChange(t, c, before, after)
			}
			if got := cmp.Or(strings.Join(grades, ", "), "none"); got != edit.Expect {
				t.Errorf("got %s, want %s", got, edit.Expect)
			}
		})
	}
}
