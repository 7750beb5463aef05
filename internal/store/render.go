package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

// Render returns the goldens of a server. Its calls are recorded as they are, so pass
// them through [ApplyMasks] first. It fails only on JSON that is invalid or
// nested too deeply. A snapshot that was read from goldens keeps its format.
func Render(p *check.Pass) (Files, error) {
	if p.CallsOnly {
		p = p.Derive(withoutLists(*p.Snapshot))
	}
	s := p.Snapshot
	f := make(Files, len(s.Tools)+len(s.Calls)+5)
	if s.Instructions != "" {
		f[instructionsFile] = textform.WriteMarkdown(s.Instructions)
	}
	if s.Tokens != nil {
		f[tokensFile] = writeTokens(s.Tokens)
	}
	err := errors.Join(
		f.putServer(s),
		f.putTools(p.Tools),
		f.putLists(promptsFile, list{"prompts", s.Prompts}),
		f.putLists(resourcesFile, list{"resources", s.Resources}, list{"resourceTemplates", s.Templates}),
		f.putCalls(s.Calls),
		f.putRecordings(s),
	)
	if err != nil {
		return nil, err
	}
	return f, nil
}

// put stores a value that is already folded.
func (f Files) put(name string, folded *jsonv.Value) (err error) {
	if f[name], err = textform.Write(folded); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func member(key string, v *jsonv.Value) jsonv.Member { return jsonv.Member{Key: key, Value: v} }

// parseOptional is jsonv.Parse that takes no bytes for an absent value.
func parseOptional(raw json.RawMessage) (v *jsonv.Value, err error) {
	if len(raw) > 0 {
		v, err = jsonv.Parse(raw)
	}
	return v, err
}

func optionalStrings(list []string) *jsonv.Value {
	if len(list) == 0 {
		return nil
	}
	items := make([]*jsonv.Value, len(list))
	for i, s := range list {
		items[i] = jsonv.NewString(s)
	}
	return jsonv.NewArray(items...)
}

func (f Files) putServer(s *contract.Snapshot) error {
	capabilities, err := parseOptional(s.Capabilities)
	if err != nil {
		return fmt.Errorf("capabilities: %w", err)
	}
	return f.put(ServerFile, textform.Fold(jsonv.NewObject(
		member("format", jsonv.NewNumber(strconv.Itoa(cmp.Or(s.Format, format)))),
		member("name", jsonv.NewString(s.Name)),
		member(callsOnlyKey, optionalTrue(s.CallsOnly)),
		member(protocolsKey, optionalStrings(s.Protocols)),
		member("capabilities", orderData(denoiseCapabilities(capabilities))),
	)))
}

func (f Files) putTools(tools []*check.Tool) error {
	// Tools that share a name are numbered in the order of their content.
	byName := make(map[string][][]byte, len(tools))
	for _, tool := range tools {
		if tool.Value == nil {
			_, err := jsonv.Parse(tool.Raw)
			return fmt.Errorf("tool %q: %w", tool.Name, err)
		}
		data, err := textform.Write(textform.Fold(orderTool(withHints(tool.Value))))
		if err != nil {
			return fmt.Errorf("tool %q: %w", tool.Name, err)
		}
		name := tool.Get("name").Text()
		byName[name] = append(byName[name], data)
	}
	var requests []fileRequest
	var contents [][]byte
	for name, sameName := range byName {
		slices.SortFunc(sameName, bytes.Compare)
		contents = append(contents, sameName...)
		requests = append(requests, slices.Repeat([]fileRequest{toolFile(name)}, len(sameName))...)
	}
	for i, name := range assignFiles(requests) {
		f[name] = contents[i]
	}
	return nil
}

// withHints fills in the spec's default for each hint that a tool leaves out.
// What has the wrong type stays, for the checks to find.
func withHints(tool *jsonv.Value) *jsonv.Value {
	annotations := tool.Get("annotations")
	if tool.Kind() != jsonv.Object || annotations != nil && annotations.Kind() != jsonv.Object {
		return tool
	}
	var members []jsonv.Member
	for _, hint := range contract.Hints() {
		members = append(members, member(hint.Key, jsonv.NewBool(hint.Default)))
	}
	return tool.With("annotations", jsonv.NewObject(append(members, annotations.Members()...)...))
}

// A list is the prompts, resources or templates, with their key in a file.
type list struct {
	key     string
	entries []json.RawMessage
}

// putLists stores the lists that have entries, and no file if none has.
func (f Files) putLists(name string, lists ...list) error {
	var members []jsonv.Member
	for _, l := range lists {
		entries, err := parseEntries(l.entries)
		if err != nil {
			return fmt.Errorf("%s: %w", l.key, err)
		}
		for i, entry := range entries {
			entries[i] = denoiseEntry(entry)
		}
		if len(entries) > 0 {
			members = append(members, member(l.key, jsonv.NewArray(sortEntries(entries)...)))
		}
	}
	if members == nil {
		return nil
	}
	return f.put(name, textform.Fold(jsonv.NewObject(members...)))
}
