// Package servicetest runs a real PostgreSQL and a real S3 server on loopback, for tests.
package servicetest

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

const startTimeout = 2 * time.Minute

// Service is a program that runs until the test ends, and keeps its folder and ports when it is restarted.
type Service struct {
	t testing.TB
	// command returns the program, not yet started.
	command func() *exec.Cmd
	// ready returns nil once the program serves.
	ready func() error
	// crash ends the program, and its children, without time to tidy up.
	crash os.Signal

	process *os.Process
	exited  chan struct{}
}

// start runs the program for the first time.
func (s *Service) start() {
	s.t.Helper()
	s.t.Cleanup(s.Kill)
	s.Restart()
}

// Kill ends the program as a crash would, and waits until it has gone.
func (s *Service) Kill() {
	if s.process != nil {
		_ = s.process.Signal(s.crash)
		<-s.exited
		s.process = nil
	}
}

// Restart kills the program if it runs, starts it, and waits until it serves.
func (s *Service) Restart() {
	s.t.Helper()
	s.Kill()
	log, err := os.Create(filepath.Join(s.t.TempDir(), "log"))
	must(s.t, err)
	defer log.Close()
	cmd, exited := s.command(), make(chan struct{})
	cmd.Stdout, cmd.Stderr = log, log
	must(s.t, cmd.Start())
	s.process, s.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	timeout := time.After(startTimeout)
	for err := s.ready(); err != nil; err = s.ready() {
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-exited:
		case <-timeout:
		}
		output, _ := os.ReadFile(log.Name())
		s.t.Fatalf("%s did not start: %v\n%s", cmd.Path, err, output)
	}
}

// find returns a program on PATH, or else the last match of a pattern. Without one it skips the test.
func find(t testing.TB, name, pattern string) string {
	t.Helper()
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	if paths, _ := filepath.Glob(pattern); len(paths) > 0 {
		return paths[len(paths)-1]
	}
	if os.Getenv("QUIRE_REQUIRE_SERVICES") == "1" {
		t.Fatalf("QUIRE_REQUIRE_SERVICES=1, but %s is not installed; run .ci/install", name)
	}
	t.Skipf("%s is not installed; run .ci/install", name)
	return ""
}

// freePort returns a loopback port on which nothing listens.
func freePort(t testing.TB) string {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	defer listener.Close()
	return strconv.Itoa(int(listener.Addr().(*net.TCPAddr).AddrPort().Port()))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
