package capture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// Known is what [Session.TryOlder] may rely on.
type Known struct {
	// Protocols are the versions that the goldens record, if any.
	Protocols []string
	// Thorough allows as many fresh servers as it takes to be sure, as an update must be.
	Thorough bool
}

// TryOlder sets the Protocols and the Previous of a snapshot, and closes the session.
//
// Starting a server is the slow part of a run, and most servers take a second
// initialize as they did the first. So each older version is first asked for on
// the connection that is open. Some servers refuse that, or stay with their first
// version, so a fresh one has the last word whenever the answer would be news: a
// recorded version that is gone, or tools that differ. Unless it is thorough, a
// run starts one more server at most, and leaves what that cannot show as it is
// recorded. Over HTTP, where sessions are cheap, each version gets its own.
func (s *Session) TryOlder(ctx context.Context, snap *contract.Snapshot, known Known) error {
	t := &trial{Known: known, snap: snap, now: s, served: []string{s.protocol}}
	if s.discover != nil && happened(s.discover.done) {
		t.offered = versionList(s.discover.result.get("supportedVersions").raw)
		t.listsLegacy = len(before(firstModern, slices.Clone(t.offered))) > 0
	}
	defer func() { _ = t.now.Close() }() // The listing is whole, however the server ends.
	for _, version := range before(s.protocol, Protocols()) {
		if err := t.try(ctx, version); err != nil {
			if s.killed && s.overHTTP() && ctx.Err() == nil {
				return nil // The transcript names what stopped it. Its versions stay as recorded.
			}
			return withDetail(fmt.Errorf("on protocol version %s: %w", version, err),
				"This second session compares protocol versions. If the server takes only one, pin the version.")
		}
	}
	snap.Protocols = slices.DeleteFunc(Protocols(), func(v string) bool { return !slices.Contains(t.served, v) })
	return nil
}

// A trial finds out which versions a server serves.
type trial struct {
	Known
	snap   *contract.Snapshot
	now    *Session
	served []string

	offered     []string // what the server says that it serves
	listsLegacy bool     // server/discover names older versions too, and so all of them
	closedList  bool     // it serves nothing else
	restarted   bool
	switches    bool // a used connection has agreed on another version
	// doubted are the versions that the open connection declined before it was
	// seen to switch, as one that stays with its first version would.
	doubted []string
}

func (t *trial) try(ctx context.Context, version string) error {
	offered := slices.Contains(t.offered, version)
	if offered && t.snap.Previous != nil {
		t.served = append(t.served, version)
	}
	if slices.Contains(t.served, version) || t.closedList && !offered || t.tryUsed(ctx, version) {
		return nil
	}
	err := errors.ErrUnsupported
	if t.Thorough || !t.restarted || t.now.overHTTP() || t.unused() {
		if err = t.tryPatiently(ctx, version); err != nil && (t.snap.Previous == nil || ctx.Err() != nil) {
			return err
		}
	}
	if err != nil && slices.Contains(t.Protocols, version) {
		t.served = append(t.served, version)
	}
	return nil
}

// unused reports whether the open connection has yet to agree on a version.
func (t *trial) unused() bool { return t.now.protocol == "" && t.now.usable() }

// tryUsed asks on the open connection, and reports whether the answer stands.
func (t *trial) tryUsed(ctx context.Context, version string) bool {
	s := t.now
	// A server of both eras keeps a connection to one, so it would only look modern.
	mayBeBoth := modern(s.protocol) && !slices.Equal(t.Protocols, []string{s.protocol})
	if !s.usable() || t.unused() || t.now.overHTTP() || mayBeBoth || t.Thorough && !t.restarted {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, s.patience())
	defer cancel()
	s.listingFor = transcript.Retry
	earlier := s.protocol
	agreed, err := t.initialize(ctx, version)
	switch {
	case err != nil:
		s.spent = true
		return false
	case agreed != "" && agreed != earlier, agreed == version:
		t.switches = true
		t.served = slices.DeleteFunc(t.served, func(v string) bool { return slices.Contains(t.doubted, v) })
	case !t.switches && !t.listsLegacy && (slices.Contains(t.Protocols, version) || t.Thorough):
		t.closedList, t.doubted = false, append(t.doubted, version)
		return false
	}
	previous, err := t.listPrevious(ctx, agreed)
	same := func(a, b contract.Tool) bool { return bytes.Equal(a.Raw, b.Raw) }
	if err != nil || previous != nil && !slices.EqualFunc(previous.Tools, t.snap.Tools, same) && !t.restarted {
		return false
	}
	t.note(agreed, previous)
	return true
}

// tryPatiently is tryFresh that waits out a rate limit, which our own questions
// may have used up.
func (t *trial) tryPatiently(ctx context.Context, version string) error {
	deadline := time.Now().Add(t.now.opts.Timeout)
	for pause := t.now.patience() / 2; ; pause *= 2 {
		err := t.tryFresh(ctx, version)
		if !rateLimited(err) {
			return err
		}
		if refusal, ok := as[*httpError](err); ok {
			pause = max(pause, refusal.retryAfter)
		}
		t.now.opts.Progress("the end of the server's rate limit")
		if time.Until(deadline) < pause || within(pause, ctx.Done()) {
			return err
		}
	}
}

// tryFresh asks a server that has agreed on no version yet.
func (t *trial) tryFresh(ctx context.Context, version string) error {
	s := t.now
	bounded, cancel := s.bound(ctx)
	defer cancel()
	if !t.unused() {
		_ = s.Close()
		s = &Session{target: s.target, opts: s.opts, record: s.record}
		s.opts.Progress("the first answer of " + s.opts.Redact(s.target.Name()) + ", again on protocol version " + version)
		var err error
		if s.conn, err = dial(bounded, s.target, s.opts, s.record); err != nil {
			return err
		}
		t.now, t.restarted, t.switches, t.doubted = s, true, false, nil
	}
	agreed, err := t.initialize(bounded, version)
	if err != nil {
		s.spent = true
		return err
	}
	previous, err := t.listPrevious(ctx, agreed)
	if err != nil {
		return err
	}
	t.note(agreed, previous)
	if previous != nil && modern(t.snap.Protocol) {
		s.askLegacy(ctx)
	}
	return nil
}

// initialize asks for a version. It returns the one that the server agrees on,
// which is empty if the server says that it does not speak the first.
func (t *trial) initialize(ctx context.Context, version string) (agreed string, err error) {
	s := t.now
	onlyModern := modern(t.snap.Protocol) && len(t.served) == 1
	err = s.acceptInitialize(ctx, s.startInitialize(ctx, version))
	switch {
	case err == nil:
		return s.protocol, nil
	case !refusesVersion(err, onlyModern):
		return "", err
	}
	if t.offered = offeredIn(err); t.offered != nil || onlyModern && !mentions(err, "version") {
		t.closedList = true
	}
	return "", nil
}

// listPrevious lists the tools, if agreed is the first older version to be served.
func (t *trial) listPrevious(ctx context.Context, agreed string) (previous *contract.Snapshot, err error) {
	if t.snap.Previous != nil || agreed == "" || agreed >= t.snap.Protocol {
		return nil, nil
	}
	ctx, cancel := t.now.bound(ctx)
	defer cancel()
	if err := t.now.sendInitialized(ctx); err != nil {
		return nil, err
	}
	previous = t.now.identity()
	previous.Tools, err = t.now.listTools(ctx)
	return previous, err
}

func (t *trial) note(agreed string, previous *contract.Snapshot) {
	if agreed != "" && agreed < t.snap.Protocol {
		t.served = append(t.served, agreed)
	}
	if previous != nil {
		t.snap.Previous = previous
	}
}
