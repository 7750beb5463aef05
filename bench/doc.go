// Package bench times mcpsnap beside its peers. It is a module of its own, so
// that the peers stay out of the go.mod of mcpsnap's users.
//
//	cd bench && go test -run '^$' -bench . -benchtime 20x
//
// The benchmarks on a real tool list need MCPSNAP_CORPUS, and skip without it.
package bench
