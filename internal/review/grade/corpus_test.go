package grade_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/testutil/corpus"
)

const (
	oldGitHub = "github-mcp-server@2026-02-21-d982175.json"
	newGitHub = "github-mcp-server@2026-08-20-64a49f3.json"
)

func captured(t testing.TB, name string) *contract.Snapshot {
	t.Helper()
	s, err := capture.ParseSaved(corpus.Read(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func toolNamed(s *contract.Snapshot, name string) *jsonv.Value {
	if i := slices.IndexFunc(s.Tools, func(tool contract.Tool) bool { return tool.Name == name }); i >= 0 {
		return jsonv.Of(s.Tools[i].Raw)
	}
	return nil
}

func TestReleasesOfRealServers(t *testing.T) {
	for _, pair := range []struct{ before, after, breaks string }{
		{"context7-mcp@2.1.2.json", "context7-mcp@4.7.1.json", ``},
		{"server-filesystem@2025.8.21.json", "server-filesystem@2026.8.31.json", `
			read_multiple_files input-narrowed paths`},
		{"server-filesystem@2025.8.21.json", "server-filesystem@2025.8.21+zod4.json", `
			create_directory schema-broken
			create_directory argument-removed path
			directory_tree schema-broken
			directory_tree argument-removed path
			edit_file schema-broken
			edit_file argument-removed dryRun
			edit_file argument-removed edits
			edit_file argument-removed path
			get_file_info schema-broken
			get_file_info argument-removed path
			list_directory schema-broken
			list_directory argument-removed path
			list_directory_with_sizes schema-broken
			list_directory_with_sizes argument-removed path
			list_directory_with_sizes argument-removed sortBy
			move_file schema-broken
			move_file argument-removed destination
			move_file argument-removed source
			read_file schema-broken
			read_file argument-removed head
			read_file argument-removed path
			read_file argument-removed tail
			read_media_file schema-broken
			read_media_file argument-removed path
			read_multiple_files schema-broken
			read_multiple_files argument-removed paths
			read_text_file schema-broken
			read_text_file argument-removed head
			read_text_file argument-removed path
			read_text_file argument-removed tail
			search_files schema-broken
			search_files argument-removed excludePatterns
			search_files argument-removed path
			search_files argument-removed pattern
			write_file schema-broken
			write_file argument-removed content
			write_file argument-removed path`},
		{"keboola-mcp-server@2026-02-21-dc5aee0.json", "keboola-mcp-server@2026-08-21-e2417a7.json", `
			modify_data_app tool-removed`},
		{"notion-mcp-server@1.9.0.json", "notion-mcp-server@2.5.2.json", `
			API-create-a-data-source argument-removed parent.type
			API-create-a-database tool-removed
			API-post-database-query tool-removed
			API-post-page input-narrowed parent
			API-post-search input-narrowed filter.value
			API-update-a-data-source argument-required data_source_id
			API-update-a-data-source argument-removed database_id
			API-update-a-data-source argument-removed properties.name
			API-update-a-database tool-removed`},
		{oldGitHub, newGitHub, `
			add_issue_comment input-narrowed body
			add_reply_to_pull_request_comment input-narrowed commentId
			create_issue argument-removed assignees
			create_issue argument-removed labels
			create_issue argument-removed milestone
			create_issue argument-removed type
			get_commit argument-removed include_diff
			issue_write input-narrowed type
			projects_write input-narrowed updated_field`},
		{"playwright-mcp@0.0.68.json", "playwright-mcp@0.0.88.json", `
			browser_click argument-removed ref
			browser_click argument-required target
			browser_drag argument-removed endRef
			browser_drag argument-required endTarget
			browser_drag argument-removed startRef
			browser_drag argument-required startTarget
			browser_evaluate argument-removed ref
			browser_fill_form argument-removed fields[].ref
			browser_fill_form argument-required fields[].target
			browser_hover argument-removed ref
			browser_hover argument-required target
			browser_install tool-removed
			browser_network_requests argument-removed includeStatic
			browser_network_requests argument-required static
			browser_run_code tool-removed
			browser_select_option argument-removed ref
			browser_select_option argument-required target
			browser_take_screenshot argument-removed ref
			browser_take_screenshot argument-required scale
			browser_type argument-removed ref
			browser_type argument-required target`},
	} {
		t.Run(pair.after, func(t *testing.T) {
			before, after := captured(t, pair.before), captured(t, pair.after)
			var got, want []string
			former := grade.FormerNames(before.Tools, after.Tools)
			for _, c := range grade.Diff(before, after) {
				t.Logf("%s %s %s: %s %s", c.Grade, c.Rule, c.Tool, c.Message, c.Witness)
				old := toolNamed(before, c.Tool)
				if old == nil {
					old = toolNamed(before, former[c.Tool])
				}
				checkChange(t, c, old, toolNamed(after, c.Tool))
				if c.Grade == grade.Breaking || c.Rule == "schema-undecided" {
					got = append(got, strings.TrimSpace(c.Tool+" "+c.Rule+" "+c.Path))
				}
			}
			for line := range strings.Lines(strings.TrimSpace(pair.breaks)) {
				want = append(want, strings.TrimSpace(line))
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("breaks (-want +got):\n%s", diff)
			}
		})
	}
}

func TestGoldensDoNotDifferFromTheirServer(t *testing.T) {
	for _, name := range corpus.Files(t) {
		live := captured(t, name)
		files, err := store.Render(check.NewPass(live))
		if err != nil {
			t.Fatal(err)
		}
		recorded, err := files.Snapshot()
		if err != nil {
			t.Fatal(err)
		}
		if changes := append(grade.Diff(recorded, live), grade.Diff(live, recorded)...); len(changes) > 0 {
			t.Errorf("%s: %s", name, summary(changes))
		}
	}
}

// replaced returns v with another value at a JSON Pointer's keys.
func replaced(v *jsonv.Value, keys []string, with *jsonv.Value) *jsonv.Value {
	if len(keys) == 0 {
		return with
	}
	child := replaced(v.Child(keys[0]), keys[1:], with)
	if i, err := strconv.Atoi(keys[0]); err == nil && v.Kind() == jsonv.Array {
		return jsonv.NewArray(slices.Replace(slices.Clone(v.Items()), i, i+1, child)...)
	}
	return v.With(keys[0], child)
}

// TestEditsToRealSchemas retypes properties all over real schemas. Each edit
// must be one break, with a witness that gets past everything around it.
func TestEditsToRealSchemas(t *testing.T) {
	for _, name := range corpus.Files(t) {
		for _, tool := range captured(t, name).Tools {
			before := jsonv.Of(tool.Raw)
			for _, part := range check.SchemaParts() {
				schema.New(before.Get(part.Key)).Reach(func(n *schema.Node) bool {
					if n.Keyword != "properties" || n.Get("type").Text() != "string" || n.Get("enum") != nil || n.Get("const") != nil {
						return true
					}
					after := replaced(before, jsonv.PointerKeys("/"+part.Key+n.Pointer()), n.With("type", jsonv.NewString("integer")))
					changes := grade.Diff(listing(before), listing(after))
					for _, c := range changes {
						checkChange(t, c, before, after)
					}
					want := []string{string(part.In) + "-type-changed"}
					if strings.HasPrefix(name, "notion-mcp-server@2") {
						want = append(want, "input-tightened") // beside a variant that takes any object
					}
					if len(changes) != 1 || !slices.Contains(want, changes[0].Rule) || !strings.HasSuffix(changes[0].Path, n.Key) {
						t.Errorf("%s, %s, %s: got %s", name, tool.Name, n.Path(), summary(changes))
					}
					return true
				})
			}
		}
	}
}

func TestRealSchemasMeanTheSameInAnotherDialect(t *testing.T) {
	for _, name := range corpus.Files(t) {
		for _, tool := range captured(t, name).Tools {
			before := jsonv.Of(tool.Raw)
			after := before
			for _, part := range check.SchemaParts() {
				if root := before.Get(part.Key); root != nil {
					after = after.With(part.Key, root.With("$schema", jsonv.NewString("https://json-schema.org/draft/2019-09/schema")))
				}
			}
			if got := summary(grade.Diff(listing(before), listing(after))); got != "none" {
				t.Errorf("%s, %s: %s", name, tool.Name, got)
			}
		}
	}
}

func BenchmarkDiffGitHub(b *testing.B) {
	before, after := captured(b, oldGitHub), captured(b, newGitHub)
	b.ReportAllocs()
	for b.Loop() {
		grade.Diff(before, after)
	}
}
