// Api plays the issue tracker that the example wraps, so that there is something to
// record. It listens on loopback, and wants the bearer token in TRACKER_TOKEN.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"
)

type issue struct {
	Key     string `json:"key"`
	Title   string `json:"title"`
	State   string `json:"state"`
	Private bool   `json:"private"`
}

func main() {
	var mu sync.Mutex
	issues := []issue{{"T-1", "Search ignores accents", "open", false}, {"T-2", "The logo is blurred", "closed", false}}
	handle := func(pattern string, answer func(*http.Request) (status int, body any)) {
		http.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			status, body := failure(http.StatusUnauthorized)
			if r.Header.Get("Authorization") == "Bearer "+os.Getenv("TRACKER_TOKEN") {
				status, body = answer(r)
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(body) // the client may have left
		})
	}
	handle("GET /v1/issues", func(r *http.Request) (int, any) {
		return http.StatusOK, slices.DeleteFunc(slices.Clone(issues), func(i issue) bool { return i.State != r.FormValue("state") })
	})
	handle("GET /v1/issues/{key}", func(r *http.Request) (int, any) {
		if i := slices.IndexFunc(issues, func(i issue) bool { return i.Key == r.PathValue("key") }); i >= 0 {
			return http.StatusOK, issues[i]
		}
		return failure(http.StatusNotFound)
	})
	handle("POST /v1/issues", func(r *http.Request) (int, any) {
		var created issue
		if json.NewDecoder(r.Body).Decode(&created) != nil {
			return failure(http.StatusBadRequest)
		}
		created.Key, created.State = fmt.Sprint("T-", len(issues)+1), "open"
		issues = append(issues, created)
		return http.StatusCreated, created
	})
	log.Fatal((&http.Server{Addr: "127.0.0.1:8735", ReadHeaderTimeout: time.Minute}).ListenAndServe())
}

func failure(status int) (int, any) {
	return status, map[string]string{"message": http.StatusText(status)}
}
