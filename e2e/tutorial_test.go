//go:build e2e

package e2e

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// A block is a fenced block of a page, with the line of text that leads up to it.
type block struct{ lead, kind, text string }

// follow LANGUAGE does what the tutorial tells a reader of that language to do, with
// $PORT in place of the page's port. The kind of a block says what that is:
//
//	console  run each command, which must print what is shown
//	diff     edit the file that the text before the block names last
//	sh       nothing, since it installs packages, and the script has pinned ones
//	other    save it as the file that the text before the block names last
func follow(ts *testscript.TestScript, _ bool, args []string) {
	page := ts.ReadFile(filepath.Join(ts.Getenv("CHECKOUT"), "docs", "tutorial.md"))
	r := reader{ts: ts}
	for _, b := range blocksFor(args[0], strings.ReplaceAll(page, "8123", ts.Getenv("PORT"))) {
		switch b.kind {
		case "sh":
		case "console":
			for _, step := range strings.Split("\n"+b.text, "\n$ ")[1:] {
				command, shown, _ := strings.Cut(step, "\n")
				r.run(command, shown)
			}
		case "diff":
			r.save(b.file(), r.patched(b.file(), b.text))
		default:
			r.save(b.file(), b.text)
		}
	}
}

// blocksFor leaves out the blocks in the <details> of other languages.
func blocksFor(language, page string) (blocks []block) {
	var open *block
	lead, wanted := "", true
	for line := range strings.Lines(page) {
		kind, isFence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case isFence && open == nil:
			open = &block{lead: lead, kind: kind}
		case isFence:
			if wanted {
				blocks = append(blocks, *open)
			}
			open = nil
		case open != nil:
			open.text += line
		case strings.Contains(line, "details>"):
			wanted = line == "</details>\n" || strings.Contains(line, "<summary>"+language+"<")
		case line != "\n":
			lead = line
		}
	}
	return blocks
}

func (b block) file() string {
	parts := strings.Split(b.lead, "`")
	return parts[len(parts)-2]
}

// A reader takes the tutorial's steps.
type reader struct {
	ts      *testscript.TestScript
	stopAPI func()
}

func (r *reader) save(file, text string) {
	r.ts.Check(os.WriteFile(r.ts.MkAbs(file), []byte(text), 0o666))
}

// patched returns a file's text after a diff, whose hunks are parted by @@.
func (r *reader) patched(file, diff string) string {
	text := r.ts.ReadFile(file)
	for hunk := range strings.SplitSeq(diff, "@@\n") {
		var before, after string
		for line := range strings.Lines(hunk) {
			if line[0] != '+' {
				before += line[1:]
			}
			if line[0] != '-' {
				after += line[1:]
			}
		}
		if strings.Count(text, before) != 1 {
			r.ts.Fatalf("%s must have this exactly once:\n%s", file, before)
		}
		text = strings.Replace(text, before, after, 1)
	}
	return text
}

// run wants a command to print what is shown, and to fail only if that says FAIL.
// An ellipsis stands for any text within a line or, alone, for any lines.
func (r *reader) run(command, shown string) {
	r.ts.Logf("$ %s", command)
	if api, ok := strings.CutSuffix(command, " &"); ok {
		r.startAPI(api)
		return
	}
	if command == "kill %1" {
		r.stopAPI()
		return
	}
	err := r.ts.Exec("sh", "-c", command)
	var exit *exec.ExitError
	if fails := strings.Contains(shown, "FAIL "); fails != (err != nil) || fails && (!errors.As(err, &exit) || exit.ExitCode() != 1) {
		r.ts.Fatalf("%s ended with %v, and the tutorial shows:\n%s", command, err, shown)
	}
	pattern := strings.NewReplacer("\n…\n", "\n(?s:.*)\n", "…", ".*").Replace(regexp.QuoteMeta("\n" + strings.TrimSpace(shown) + "\n"))
	if !regexp.MustCompile("^" + pattern + "$").MatchString("\n" + strings.TrimSpace(r.ts.ReadFile("stdout")) + "\n") {
		r.ts.Fatalf("%s printed something else than the tutorial shows:\n%s", command, shown)
	}
}

func (r *reader) startAPI(command string) {
	api := exec.Command("sh", "-c", "exec "+command)
	api.Dir, api.Env = r.ts.MkAbs("."), []string{"PATH=" + r.ts.Getenv("PATH")}
	r.ts.Check(api.Start())
	r.stopAPI = func() {
		_ = api.Process.Kill() // it may have been stopped already
		_ = api.Wait()
	}
	r.ts.Defer(r.stopAPI)
	for range 3000 {
		if conn, err := net.Dial("tcp", "127.0.0.1:"+r.ts.Getenv("PORT")); err == nil {
			r.ts.Check(conn.Close())
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	r.ts.Fatalf("%s never listened", command)
}
