package fakeserver

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
)

const (
	metadataPath  = "/.well-known/oauth-protected-resource/mcp"
	sessionHeader = "Mcp-Session-Id"
)

// bars answers a request whose Origin or token is wrong, or which is for the
// metadata, and reports whether this was one.
func (s *server) bars(w http.ResponseWriter, req *http.Request) bool {
	base := "http://" + req.Host
	switch {
	case req.Header.Get("Origin") != "" && !s.has("any-origin"):
		w.WriteHeader(http.StatusForbidden)
	case req.URL.Path == metadataPath && s.token != "" && !s.has("bare-401") && !s.has("no-metadata"):
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"resource":%q,"authorization_servers":[%q]}`, base+"/mcp", base)
	case req.URL.Path == metadataPath:
		w.WriteHeader(http.StatusNotFound)
	case s.token != "" && req.Header.Get("Authorization") != "Bearer "+s.token:
		if !s.has("bare-401") {
			w.Header().Set("WWW-Authenticate", fmt.Sprintf("Bearer resource_metadata=%q", base+metadataPath))
		}
		w.WriteHeader(http.StatusUnauthorized)
	case req.Method == http.MethodDelete && s.has("delete-fails"):
		w.WriteHeader(http.StatusInternalServerError)
	case req.Method == http.MethodDelete && s.sessions:
		if !s.has("undying-session") {
			s.live.Delete(req.Header.Get(sessionHeader))
		}
	default:
		return false
	}
	return true
}

// statusFor returns the status of the answer to a request, as its headers and its
// session make it, and whether the request is served.
func (s *server) statusFor(w http.ResponseWriter, req *http.Request, r *request) (status int, served bool) {
	version, modern := req.Header.Get("Mcp-Protocol-Version"), r.Params.Meta.Version != ""
	_, inSession := s.live.Load(req.Header.Get(sessionHeader))
	switch {
	case s.has("any-header"):
	case modern && len(s.versions(true)) == 0:
	case modern && req.Header.Get("Mcp-Method") != r.Method, !modern && version != "" && !slices.Contains(s.protocols, version):
		return http.StatusBadRequest, false
	case modern && !slices.Contains(s.protocols, version):
		return http.StatusBadRequest, true
	case modern && s.handler(r.Method) == nil:
		return http.StatusNotFound, true
	case s.sessions && r.Method == "initialize":
		id := rand.Text()
		s.live.Store(id, true)
		w.Header().Set(sessionHeader, id)
	case s.sessions && !modern && !inSession:
		return http.StatusNotFound, false
	}
	return http.StatusOK, true
}
