package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

const (
	defaultProbeTimeout = 5 * time.Second

	// A body is read only to keep its connection, or for a classifier. Past
	// these bounds a new connection is cheaper.
	maxBodyBytes = 64 << 10
	maxDrainTime = 250 * time.Millisecond
)

// A Probe judges a token by the status of one GET to the API that issued it.
// Its [Probe.Validate] method is a [Validator].
type Probe struct {
	// BaseURL is the root of the API, for credentials that name none.
	BaseURL string
	// Path follows the base URL and may have a query. It is required, and
	// must be a resource that the API refuses to a bad token, such as "/me".
	Path string
	// Header holds extra request headers. It cannot replace Authorization.
	Header http.Header
	// Classify, if set, gives the verdict for a 403 from its header and the
	// first 64 KiB of its body. The zero Verdict makes the 403 a
	// [StatusError], which suits an API that reports rate limits that way.
	Classify func(header http.Header, body []byte) Verdict
	// Client gives its Transport and Timeout; nil means [http.DefaultClient].
	// Its redirect policy is not used, nor is its cookie jar, through which
	// one caller's session could vouch for the next caller's token.
	Client *http.Client
	// Timeout bounds the whole exchange. The default is 5 seconds.
	Timeout time.Duration
}

// A StatusError is an HTTP status that says nothing about the token.
type StatusError struct {
	StatusCode int
}

// Error names the status.
func (e *StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("host: token check answered %d %s", e.StatusCode, http.StatusText(e.StatusCode)))
}

// Validate sends the token and reads the status: 2xx is [Valid], 401 is
// [Invalid], and 403 is [Forbidden] or what Classify says. Any other status is
// a [StatusError]; redirects are never followed. Network errors come back as
// [http.Client.Do] gave them, unless they show the token.
//
// A token that cannot go in a header is Invalid, and is not sent.
func (p Probe) Validate(ctx context.Context, creds Credentials) (Verdict, error) {
	if !wellFormed(creds.Token) {
		return Invalid, nil
	}
	return callRedacted(creds.Token, func() (Verdict, error) {
		verdict, err := p.exchange(ctx, creds)
		if err != nil && ctx.Err() != nil && !errors.Is(err, ctx.Err()) {
			// net/http reports only a cancellation's cause, which may well
			// look like an outage.
			err = fmt.Errorf("%w: %w", ctx.Err(), err)
		}
		return verdict, err
	})
}

func (p Probe) exchange(ctx context.Context, creds Credentials) (Verdict, error) {
	ctx, cancel := context.WithTimeout(ctx, positiveOr(p.Timeout, defaultProbeTimeout))
	defer cancel()
	req, err := p.request(ctx, creds)
	if err != nil {
		return 0, err
	}
	given := cmp.Or(p.Client, http.DefaultClient)
	client := http.Client{
		Transport: withoutRedirects{cmp.Or(given.Transport, http.DefaultTransport)},
		Timeout:   given.Timeout,
	}
	resp, err := client.Do(req)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close() //nolint:errcheck // nothing was written
	if err := checkSent(cmp.Or(resp.Request, req), creds.Token); err != nil {
		return 0, err
	}
	body := io.LimitReader(resp.Body, maxBodyBytes)
	if resp.StatusCode == http.StatusForbidden && p.Classify != nil {
		return p.classify(resp.Header, body)
	}
	// After a 101 the body is the bare connection, which no context can end.
	if resp.StatusCode != http.StatusSwitchingProtocols {
		defer time.AfterFunc(maxDrainTime, cancel).Stop()
		_, _ = io.Copy(io.Discard, body) // The status stands, whatever becomes of the body.
	}
	return verdictOf(resp.StatusCode)
}

func (p Probe) request(ctx context.Context, creds Credentials) (*http.Request, error) {
	base := cmp.Or(creds.BaseURL, p.BaseURL)
	switch {
	case p.Path == "":
		return nil, errors.New("host: Probe.Path is empty")
	case base == "":
		return nil, errors.New("host: neither the credentials nor the Probe have a BaseURL")
	case strings.ContainsAny(base, "?#"):
		// It would swallow Path, and some public page would answer 200.
		return nil, errors.New("host: the base URL has a query or a fragment")
	}
	target := strings.TrimRight(base, "/") + "/" + strings.TrimLeft(p.Path, "/")
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
	if err != nil {
		return nil, err
	}
	for name, values := range p.Header {
		for _, value := range values {
			req.Header.Add(name, value)
		}
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	req.Header.Set("Authorization", "Bearer "+creds.Token)
	return req, nil
}

func (p Probe) classify(header http.Header, body io.Reader) (Verdict, error) {
	content, err := io.ReadAll(body)
	if err != nil {
		return 0, err
	}
	if verdict := p.Classify(header, content); verdict.known() {
		return verdict, nil
	}
	return 0, &StatusError{StatusCode: http.StatusForbidden}
}

func verdictOf(status int) (Verdict, error) {
	switch {
	case status/100 == 2:
		return Valid, nil
	case status == http.StatusUnauthorized:
		return Invalid, nil
	case status == http.StatusForbidden:
		return Forbidden, nil
	}
	return 0, &StatusError{StatusCode: status}
}

// checkSent returns an error if the caller's transport got its answer to some
// other request than ours, for then every token might pass. A retrying
// transport may follow a redirect to a login page, and an OAuth one puts in a
// token of its own.
func checkSent(sent *http.Request, token string) error {
	if redirect := sent.Response; redirect != nil {
		return &StatusError{StatusCode: redirect.StatusCode}
	}
	if header := sent.Header.Get("Authorization"); header != "" && !strings.HasSuffix(" "+header, " "+token) {
		return errors.New("host: the transport of Probe.Client replaced the token under test with its own")
	}
	return nil
}

// withoutRedirects hides each redirect's target from the client. CheckRedirect
// comes too late: by then a malformed target has become an error that quotes
// it and lacks the status.
type withoutRedirects struct {
	base http.RoundTripper
}

func (t withoutRedirects) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := t.base.RoundTrip(req)
	if resp != nil && resp.StatusCode/100 == 3 {
		resp.Header.Del("Location")
	}
	return resp, err
}

func positiveOr[N int | time.Duration](n, fallback N) N {
	if n > 0 {
		return n
	}
	return fallback
}
