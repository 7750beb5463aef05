// Replay is the server of the benchmarks: it answers at once, from a file.
package main

import "github.com/mcpsnap/mcpsnap/internal/testutil/fakeserver"

func main() { fakeserver.Main() }
