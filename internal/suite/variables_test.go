package suite

import (
	"net"
	"os"
	"os/exec"
	"sync"
	"testing"
)

func TestAPortIsFreeWhileOtherProcessesStart(t *testing.T) {
	var starting sync.WaitGroup
	done := make(chan struct{})
	defer starting.Wait()
	defer close(done)
	for range 4 {
		starting.Go(func() {
			for {
				select {
				case <-done:
					return
				default:
					if cmd := exec.Command(os.Args[0], "-test.run=^$"); cmd.Start() == nil {
						_, _ = cmd.Process.Kill(), cmd.Wait() // only its start matters
					}
				}
			}
		})
	}
	for range 300 {
		port, err := freePort()
		if err != nil {
			t.Fatal(err)
		}
		if c, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			_ = c.Close()
			t.Fatalf("something listens on port %s", port)
		}
	}
}
