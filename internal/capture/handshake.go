package capture

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// errBothEras says that a server took initialize, and then proved to be modern.
var errBothEras = errors.New("the server answered the handshakes of both eras")

// A spoiledError is a failure of initialize that server/discover may have
// caused, so that a fresh server is worth a try.
type spoiledError struct {
	error
	version string
}

// A greeting is a way to agree on a version over a new connection.
type greeting func(ctx context.Context) error

// connect makes a new connection, and closes it again if greet fails.
func (s *Session) connect(ctx context.Context, greet greeting) (err error) {
	s.opts.Progress("the first answer of " + s.opts.Redact(s.target.Name()))
	if s.conn, err = dial(ctx, s.target, s.opts, s.record); err != nil {
		return err
	}
	if err = greet(ctx); err != nil {
		_ = s.conn.close() // The failed greeting is the news.
	}
	return err
}

// openLegacy connects with initialize alone.
func (s *Session) openLegacy(ctx context.Context, version string) error {
	ctx, cancel := s.bound(ctx)
	defer cancel()
	return s.connect(ctx, func(ctx context.Context) error {
		return s.finishInitialize(ctx, s.startInitialize(ctx, version))
	})
}

// negotiate connects on the newest version that both sides speak.
func (s *Session) negotiate(ctx context.Context) error {
	bounded, cancel := s.bound(ctx)
	defer cancel()
	err := s.connect(bounded, s.probe)
	spoiled, isSpoiled := as[spoiledError](err)
	if isSpoiled || errors.Is(err, errStalled) {
		s.record.amend(s.discover, func(e *transcript.Exchange) { e.Fatal = true })
	}
	if isSpoiled {
		err = s.openLegacy(bounded, spoiled.version)
		if _, ok := as[timeoutError](err); ok {
			err = withDetail(err, "On the first try: "+spoiled.Error())
		}
	}
	// In these two cases the server is known to answer, so it gets a whole timeout.
	switch {
	case errors.Is(err, errStalled):
		return s.openLegacy(ctx, lastLegacy)
	case errors.Is(err, errBothEras):
		bounded, cancel := s.bound(ctx)
		defer cancel()
		return s.connect(bounded, func(ctx context.Context) error {
			return s.afterDiscover(ctx, s.startDiscover(ctx), nil)
		})
	}
	return err
}

// afterDiscover acts on the answer to server/discover. If initialize is not
// nil, it was sent in the meantime.
func (s *Session) afterDiscover(ctx context.Context, discover, initialize *outgoing) error {
	r, err := s.conn.wait(ctx, discover)
	if hasCode(err, mcp.CodeUnsupportedProtocolVersion) && slices.Contains(offeredIn(err), firstModern) {
		r, err = s.conn.wait(ctx, s.startDiscover(ctx))
	}
	version, err := s.chooseVersion(r, err)
	if err != nil {
		return fmt.Errorf("connecting: %w", err)
	}
	if !modern(version) {
		if initialize == nil {
			initialize = s.startInitialize(ctx, version)
		}
		return s.fallBack(ctx, initialize, version)
	}
	if initialize != nil {
		awaits(ctx, s.patience()/2, initialize)
		if !happened(initialize.done) || initialize.err == nil || s.conn.alive.Err() != nil {
			return errBothEras
		}
	}
	s.agree(version, r, jsonv.Of(r.get("_meta").raw).Get(mcp.MetaKeyServerInfo).Raw())
	return nil
}

// chooseVersion picks a version from the outcome of server/discover.
func (s *Session) chooseVersion(r result, err error) (string, error) {
	offered := versionList(r.get("supportedVersions").raw)
	if hasCode(err, mcp.CodeUnsupportedProtocolVersion) {
		offered = slices.DeleteFunc(offeredIn(err), func(v string) bool { return v == firstModern })
	} else if err != nil && !mayBeLegacy(err) {
		return "", err
	}
	if len(offered) == 0 {
		return lastLegacy, nil
	}
	if version := newest(offered); version != "" {
		return version, nil
	}
	return "", versionError{s.conn.redact.line(strings.Join(offered, ", "))}
}

// mayBeLegacy reports whether an old server could fail server/discover so.
func mayBeLegacy(err error) bool {
	if hasCode(err, mcp.CodeHeaderMismatch, mcp.CodeMissingRequiredClientCapabilities) {
		return false
	}
	if refusal, ok := as[*httpError](err); ok {
		return !transient(refusal.status)
	}
	return refusedOrGone(err)
}

func refusedOrGone(err error) bool {
	_, refused := answered(err)
	_, gone := as[goneError](err)
	return refused || gone
}

// fallBack finishes an initialize that followed server/discover.
func (s *Session) fallBack(ctx context.Context, initialize *outgoing, version string) error {
	err := s.finishInitialize(ctx, initialize)
	if other := newest(before(firstModern, offeredIn(err))); other != "" && other != version {
		version = other
		err = s.finishInitialize(ctx, s.startInitialize(ctx, version))
	}
	if refusedOrGone(err) {
		return spoiledError{err, version}
	}
	return err
}

func (s *Session) startDiscover(ctx context.Context) *outgoing {
	s.discover = &outgoing{method: methodDiscover, protocol: firstModern, purpose: transcript.Handshake}
	return s.conn.start(ctx, s.discover, s.meta(s.discover)...)
}

func (s *Session) startInitialize(ctx context.Context, version string) *outgoing {
	purpose := transcript.Handshake
	if s.protocol != "" {
		purpose = transcript.Retry
	}
	return s.conn.start(ctx, &outgoing{method: methodInitialize, purpose: purpose},
		param("protocolVersion", quote(version)),
		param("capabilities", s.opts.Capabilities),
		param("clientInfo", []byte(clientInfo)))
}

func (s *Session) finishInitialize(ctx context.Context, initialize *outgoing) error {
	if err := s.acceptInitialize(ctx, initialize); err != nil {
		return err
	}
	return s.sendInitialized(ctx)
}

// acceptInitialize waits for the answer to initialize, and agrees on its version.
func (s *Session) acceptInitialize(ctx context.Context, initialize *outgoing) error {
	r, err := s.conn.wait(ctx, initialize)
	if err != nil {
		return fmt.Errorf("connecting: %w", err)
	}
	version := r.get("protocolVersion").text()
	if version == "" {
		return fmt.Errorf("connecting: the answer to initialize has no protocolVersion: %s", s.conn.redact.excerpt(r.raw))
	}
	if !slices.Contains(Protocols(), version) {
		return fmt.Errorf("connecting: %w", versionError{s.conn.redact.line(version)})
	}
	s.agree(version, r, r.get("serverInfo").raw)
	return nil
}

func (s *Session) sendInitialized(ctx context.Context) error {
	if err := s.conn.notify(ctx, &outgoing{method: methodInitialized, protocol: s.protocol, purpose: transcript.Handshake}); err != nil {
		return fmt.Errorf("connecting: %s: %w", methodInitialized, err)
	}
	return nil
}

// agree records the outcome of either handshake.
func (s *Session) agree(version string, r result, info []byte) {
	s.conn.mu.Lock()
	s.conn.protocol = version
	s.conn.mu.Unlock()
	s.protocol, s.info = version, info
	s.capabilities = r.get("capabilities").raw
	s.instructions = r.get("instructions").text()
}
