package host

import "time"

// A store holds verdicts for a fixed time. As all live equally long, one queue
// is both the order of age and the order of expiry. The caller locks.
type store struct {
	ttl      time.Duration
	size     int
	verdicts map[fingerprint]Verdict
	queue    []lease
}

type lease struct {
	key   fingerprint
	start time.Time
}

func newStore(ttl time.Duration, size int) *store {
	return &store{ttl: ttl, size: size, verdicts: make(map[fingerprint]Verdict)}
}

func (s *store) get(key fingerprint) (Verdict, bool) {
	s.trim()
	verdict, ok := s.verdicts[key]
	return verdict, ok
}

// add keeps the verdict for key, which must be absent.
func (s *store) add(key fingerprint, verdict Verdict) {
	s.verdicts[key] = verdict
	s.queue = append(s.queue, lease{key: key, start: time.Now()})
	s.trim()
}

// trim drops what has expired or no longer fits.
func (s *store) trim() {
	for len(s.queue) > s.size || len(s.queue) > 0 && time.Since(s.queue[0].start) >= s.ttl {
		delete(s.verdicts, s.queue[0].key)
		s.queue = s.queue[1:]
	}
}
