package fakeserver

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// lingering is how long a process stays that nobody ends.
const lingering = 2 * time.Minute

// Main runs the server with the flags in os.Args, and exits. The grandchild
// fault runs os.Args[0] again, which must lead back here.
func Main() {
	s, err := newServer(os.Args[1:])
	if err == nil {
		appendLine(s.pids, strconv.Itoa(os.Getpid()))
		if s.urlFile != "" {
			err = s.listenHTTP()
		} else {
			err = s.serveStdio()
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "fakeserver:", err)
		os.Exit(2)
	}
	os.Exit(0)
}

func (s *server) serveStdio() error {
	echo := s.echoed("")
	if s.has("linger") {
		signal.Ignore(syscall.SIGTERM, syscall.SIGPIPE)
		defer time.Sleep(lingering)
	}
	if s.has("grandchild") {
		child := exec.Command(os.Args[0], "-fault", "linger")
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		if err := child.Start(); err != nil {
			return err
		}
		appendLine(s.pids, strconv.Itoa(child.Process.Pid))
	}
	time.Sleep(s.delay)
	s.exitOn("exit", echo)
	if s.has("stdout-log") {
		fmt.Println("Server listening on stdio" + echo)
	}

	var calling sync.Mutex
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<30)
	for lines.Scan() {
		r, ok := s.parse(lines.Bytes())
		if r.Method != "" && r.Method == s.edits.exitOn {
			return errors.New("told to exit")
		}
		if r.ID == nil && s.has("answer-notifications") {
			fmt.Printf(`{"jsonrpc":"2.0","id":null,"error":%s}`+"\n", rpcError(codeNoMethod, "Method not found"))
		}
		if !ok || s.ignores(r) {
			continue
		}
		switch {
		case r.Method == "server/discover" && s.has("stall-on-discover"):
			time.Sleep(lingering)
		case r.Method == "server/discover":
			s.exitOn("exit-on-discover", echo)
		case r.Method == "tools/call":
			s.exitOn("exit-on-call", echo)
		case r.Method == "tools/list" && s.has("stdout-json-log"):
			fmt.Printf(`{"level":"info","id":%s,"msg":%s}`+"\n", r.ID, encode("listing"+echo))
		}
		r.echo, r.out = echo, output{w: os.Stdout, after: "\n"}
		if r.Method != "tools/call" || !s.has("overlap-hangs") {
			s.serve(r)
			continue
		}
		if !calling.TryLock() {
			time.Sleep(lingering)
		}
		go func() {
			time.Sleep(100 * time.Millisecond)
			calling.Unlock()
			s.serve(r)
		}()
	}
	return lines.Err()
}

// exitOn ends the process if the server has the given fault.
func (s *server) exitOn(fault, echo string) {
	if s.has(fault) {
		fmt.Fprintf(os.Stderr, "loading the config\nfatal: cannot reach the database%s\n", echo)
		os.Exit(3)
	}
}
