// Package servicetest runs a real PostgreSQL, PgBouncer, S3 server and Gitea on loopback, for tests.
package servicetest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

const startTimeout = 2 * time.Minute

// Service is a program that keeps its folder and ports when it is restarted.
type Service struct {
	// command returns the program, not yet started.
	command func() *exec.Cmd
	// ready returns nil once the program serves.
	ready func(context.Context) error
	// crash ends the program, and its children, without time to tidy up.
	crash os.Signal
	// log is the file that takes its output.
	log string

	process *os.Process
	exited  chan struct{}
}

// Kill ends the program as a crash would, and waits until it has gone.
func (s *Service) Kill() {
	if s.process != nil {
		_ = s.process.Signal(s.crash)
		<-s.exited
		s.process = nil
	}
}

// restart kills the program if it runs, starts it, and waits until it serves. After an error it does not run.
func (s *Service) restart() error {
	s.Kill()
	log, err := os.Create(s.log)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd, exited := s.command(), make(chan struct{})
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	s.process, s.exited = cmd.Process, exited
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	go func() {
		_ = cmd.Wait()
		cancel()
		close(exited)
	}()
	for err = s.ready(ctx); err != nil && ctx.Err() == nil; err = s.ready(ctx) {
		time.Sleep(50 * time.Millisecond)
	}
	if err != nil {
		s.Kill()
		output, _ := os.ReadFile(s.log)
		return fmt.Errorf("%s did not start: %w\n%s", cmd.Path, err, output[max(0, len(output)-4096):])
	}
	return nil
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
