package annotations_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpsnap/mcpsnap/annotations"
	"github.com/mcpsnap/mcpsnap/contract"
)

func ExampleCheck() {
	snapshot := &contract.Snapshot{Tools: []contract.Tool{{
		Name: "delete_note",
		Raw:  []byte(`{"title": "Delete Note", "annotations": {"readOnlyHint": true, "openWorldHint": false}}`),
	}}}
	for _, f := range annotations.Check(snapshot, nil) {
		fmt.Printf("%s: %s [%s]\n", f.Tool, f.Message, f.Rule.ID)
	}
	// Output: delete_note: the name says "delete", but the annotations call the tool read-only [name-contradicts-hints]
}

// tool spells annotations in short: R, D, I and O are hints that are true,
// their lower case hints that are false, and T is a title.
func tool(name, letters string) contract.Tool {
	members := map[rune]string{'T': `"title":"Title"`}
	for i, h := range contract.Hints() {
		members[rune("RDIO"[i])] = fmt.Sprintf("%q:true", h.Key)
		members[rune("rdio"[i])] = fmt.Sprintf("%q:false", h.Key)
	}
	var stated []string
	for _, letter := range letters {
		stated = append(stated, members[letter])
	}
	return contract.Tool{Name: name, Raw: []byte(`{"annotations":{` + strings.Join(stated, ",") + `}}`)}
}

func TestRules(t *testing.T) {
	for _, c := range []struct{ name, letters, want string }{
		{"x", "TRo", ""},
		{"x", "TrdiO", ""},
		{"x", "TDIo", "hint-missing readOnlyHint"},
		{"x", "Trio", "hint-missing destructiveHint"},
		{"x", "TRDo", "hint-contradiction destructiveHint"},
		{"x", "TRdo", ""},
		{"x", "TrD", ""},
		{"x", "Ro", "title-missing title"},
		{"x", "", "hint-missing readOnlyHint"},
		{"x", "o", "hint-missing readOnlyHint, title-missing title"},
		{"delete_list", "TRo", "name-contradicts-hints readOnlyHint"},
		{"github.createIssue", "TRo", "name-contradicts-hints readOnlyHint"},
		{"delete-note", "Trdio", "name-contradicts-hints destructiveHint"},
		{"list_wheels", "TrDiO", "name-contradicts-hints destructiveHint"},
		{"list_wheels", "TrdiO", ""},
		{"list_delete_requests", "TRo", ""},
		{"deleted_items", "TRo", ""},
		{"delete_preview", "TRo", ""},
		{"preview_delete", "TRo", ""},
		{"delete_preview_environment", "TRo", "name-contradicts-hints readOnlyHint"},
		{"delete_phone_numbers", "TRo", "name-contradicts-hints readOnlyHint"},
		{"edit_distance", "TRo", ""},
		{"can_delete", "TRo", ""},
		{"add", "TRo", ""},
		{"search_and_replace", "TrDio", ""},
		{"add_comment", "TRo", "name-contradicts-hints readOnlyHint"},
		{"add_two_numbers", "TRo", ""},
		{"set_label", "TRo", "name-contradicts-hints readOnlyHint"},
		{"get_or_create", "TRo", "name-contradicts-hints readOnlyHint"},
		{"DNSDeleteZone", "TRo", "name-contradicts-hints readOnlyHint"},
		{"delete_plan", "TRo", "name-contradicts-hints readOnlyHint"},
		{"plan_delete", "TRo", ""},
		{"delete_note", "TRDo", "hint-contradiction destructiveHint"},
		{"list_item_add", "TrDio", ""},
		{"git_fetch", "TrDio", ""},
		{"mark_all_read", "TrDio", ""},
	} {
		var got []string
		for _, f := range annotations.Check(&contract.Snapshot{Tools: []contract.Tool{tool(c.name, c.letters)}}, nil) {
			got = append(got, f.Rule.ID+" "+f.Path)
		}
		if got := strings.Join(got, ", "); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.name, c.letters, got, c.want)
		}
	}
}

func TestAWrongTypeIsOneFindingAtItsOwnPlace(t *testing.T) {
	for raw, want := range map[string]string{
		`{"annotations":null}`: "hint-missing /annotations",
		`{"title":null,"annotations":{"readOnlyHint":true,"openWorldHint":true}}`: "title-missing /title",
	} {
		found := annotations.Check(&contract.Snapshot{Tools: []contract.Tool{{Name: "x", Raw: []byte(raw)}}}, nil)
		if len(found) != 1 || found[0].Rule.ID+" "+found[0].Pointer != want {
			t.Errorf("%s: got %+v, want %s", raw, found, want)
		}
	}
}

func TestFilledInDefaultIsNoContradiction(t *testing.T) {
	s := &contract.Snapshot{Origin: contract.Goldens, Tools: []contract.Tool{tool("x", "TRDio")}}
	if found := annotations.Check(s, nil); found != nil {
		t.Errorf("got %+v", found)
	}
}

func TestTable(t *testing.T) {
	s := &contract.Snapshot{Tools: []contract.Tool{
		tool("same", "TRo"), tool("open", "TR"), tool("other", "TrDIo"), tool("extra", "TRo"),
	}}
	var got []string
	for _, f := range annotations.Check(s, map[string]annotations.Expected{
		"same":  {Title: "Title", ReadOnly: true},
		"open":  {Title: "Title", ReadOnly: true},
		"other": {Title: "Other", Idempotent: true},
		"gone":  {},
	}) {
		if f.Rule.ID == "annotations-unexpected" {
			got = append(got, f.Tool+": "+f.Message)
		}
	}
	want := []string{
		"open: openWorldHint is true by default, but the table expects false",
		`other: the title is "Title", but the table expects "Other"`,
		"other: destructiveHint is true, but the table expects false",
		"extra: the tool is not in the table of expected annotations",
		"gone: the table of expected annotations has this tool, but the server does not",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
