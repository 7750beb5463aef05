package bench

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gopkg.in/dnaeon/go-vcr.v4/pkg/recorder"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

// issueAPI answers each request with about 1 kB of JSON.
func issueAPI(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"path":%q,"state":"open","labels":[{"id":1,"name":"bug"},{"id":2,"name":"docs"}],"user":{"login":"ada","id":7},"body":%q}`,
		r.URL.Path, strings.Repeat("Some words of an issue. ", 36))
}

// sendAll sends n requests that all differ, a quarter of them with a body, and reads the responses.
func sendAll(b *testing.B, transport http.RoundTripper, base string, n int) {
	for i := range n {
		request := must(http.NewRequest(http.MethodGet, fmt.Sprintf("%s/issues/%d?state=open&per_page=50", base, i), nil))
		if i%4 == 0 {
			request = must(http.NewRequest(http.MethodPost, base+"/issues", strings.NewReader(fmt.Sprintf(`{"title":"Issue %d","private":true}`, i))))
			request.Header.Set("Content-Type", "application/json")
		}
		request.Header.Set("Authorization", "Bearer placeholder")
		response, err := transport.RoundTrip(request)
		if err != nil {
			b.Fatal(err)
		}
		if body := must(io.ReadAll(response.Body)); !strings.Contains(string(body), request.URL.Path) {
			b.Fatalf("%s got %s", request.URL, body)
		}
		must(0, response.Body.Close())
	}
}

// BenchmarkReplay times the replay of one recording through a RoundTripper, from
// reading its file to the last response. Both tools record the same exchanges.
func BenchmarkReplay(b *testing.B) {
	for _, n := range []int{100, 1000} {
		api := httptest.NewServer(http.HandlerFunc(issueAPI))
		bases, folder, cassette := map[string]string{"api": api.URL}, store.Folder{Dir: b.TempDir()}, filepath.Join(b.TempDir(), "cassette")
		ours := func(b *testing.B, step upstream.Step) upstream.Outcome {
			standIn := must(upstream.New(bases))
			defer standIn.Close()
			session := must(standIn.Begin(upstream.Options{Steps: []upstream.Step{step}, Timeout: time.Minute}))
			sendAll(b, standIn, api.URL, n)
			return session.End().Steps[0]
		}
		theirs := func(b *testing.B, mode recorder.Mode) {
			r := must(recorder.New(cassette, recorder.WithMode(mode), recorder.WithSkipRequestLatency(true)))
			sendAll(b, r, api.URL, n)
			must(0, r.Stop())
		}
		recorded := &contract.Snapshot{Startup: ours(b, upstream.Step{Record: true}).Exchanges}
		must(folder.Update(b.Context(), func(store.Files) (store.Files, error) { return store.Render(check.NewPass(recorded)) }))
		theirs(b, recorder.ModeRecordOnly)
		api.Close()

		b.Run(fmt.Sprint(n, "/mcpsnap"), func(b *testing.B) {
			for b.Loop() {
				step := upstream.Step{Recorded: must(must(folder.Load(b.Context())).Recording(store.RecordingFiles(nil)[0]))}
				if o := ours(b, step); len(o.Exchanges) != n || o.Changed != nil {
					b.Fatalf("%d exchanges, %d changed", len(o.Exchanges), len(o.Changed))
				}
			}
		})
		b.Run(fmt.Sprint(n, "/go-vcr"), func(b *testing.B) {
			for b.Loop() {
				theirs(b, recorder.ModeReplayOnly)
			}
		})
	}
}
