package serving_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quire-review/quire/internal/cli/serving"
)

// pipeListener accepts one connection in memory, so that the clock can be synctest's.
type pipeListener struct {
	conns chan net.Conn
	once  sync.Once
}

func (l *pipeListener) Accept() (net.Conn, error) {
	if conn, open := <-l.conns; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l *pipeListener) Close() error   { l.once.Do(func() { close(l.conns) }); return nil }
func (l *pipeListener) Addr() net.Addr { return &net.TCPAddr{} }

// exchange runs a client against a handler, and returns the handler's error.
func exchange(
	t *testing.T,
	handle func(http.ResponseWriter, *http.Request) error,
	client func(conn net.Conn, stop func()),
) (err error) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		listener := &pipeListener{conns: make(chan net.Conn, 1)}
		listener.conns <- far
		ctx, stop := context.WithCancel(t.Context())
		handled := make(chan error)
		handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handled <- handle(w, r) })
		options := serving.Options{
			Grace: func() time.Duration { return 10 * time.Minute },
			Log:   slog.New(slog.DiscardHandler),
		}
		var running sync.WaitGroup
		running.Go(func() { _ = serving.Serve(ctx, listener, handler, options) })
		running.Go(func() { client(near, stop) })
		err = <-handled
		stop()
		_ = near.Close()
		running.Wait()
	})
	return err
}

// readAndThink outlasts the time-out after the body, as indexing and waits for feedback do.
func readAndThink(_ http.ResponseWriter, r *http.Request) error {
	if _, err := io.ReadAll(r.Body); err != nil {
		return err
	}
	_, _ = r.Body.Read(make([]byte, 1))
	time.Sleep(2 * time.Minute)
	return r.Context().Err()
}

// trickle sends some bytes of a body of length, one every 50 seconds.
func trickle(length, sent int, stopping bool) func(net.Conn, func()) {
	return func(conn net.Conn, stop func()) {
		_, _ = fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n", length)
		for range sent {
			if time.Sleep(50 * time.Second); stopping {
				stop()
			}
			_, _ = conn.Write([]byte("x"))
		}
	}
}

func TestOnlyAStalledUploadIsCut(t *testing.T) {
	for name, c := range map[string]struct {
		client func(net.Conn, func())
		want   error
	}{
		"slow":             {trickle(100, 100, false), nil},
		"without a body":   {trickle(0, 0, false), nil},
		"stalled":          {trickle(100, 3, false), os.ErrDeadlineExceeded},
		"within the grace": {trickle(5, 5, true), nil},
		"past the grace":   {trickle(100, 100, true), io.ErrClosedPipe},
	} {
		if err := exchange(t, readAndThink, c.client); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestOnlyAStalledDownloadIsCut(t *testing.T) {
	const size = 1 << 20
	send := func(w http.ResponseWriter, _ *http.Request) error {
		_, err := w.Write(make([]byte, size))
		return err
	}
	for taken, want := range map[int]error{2 * size: nil, size / 2: os.ErrDeadlineExceeded} {
		err := exchange(t, send, func(conn net.Conn, _ func()) {
			_, err := io.WriteString(conn, "GET / HTTP/1.1\r\nHost: a\r\n\r\n")
			for read, from := 0, bufio.NewReader(conn); read < taken && err == nil; read += 8192 {
				time.Sleep(50 * time.Second)
				_, err = from.Discard(8192)
			}
		})
		if !errors.Is(err, want) {
			t.Errorf("taking %d bytes: got %v, want %v", taken, err, want)
		}
	}
}

func TestLogHidesSecretsInErrors(t *testing.T) {
	for _, json := range []bool{false, true} {
		var out bytes.Buffer
		log, flush := serving.NewLog(&out, json, slog.LevelWarn)
		log.Info("hunter2")
		for _, text := range []string{
			"dial postgres://quire:hunter2@db/quire", "dial postgres://quire:a@b/hunter2@db/quire", "host=db password='a hunter2' user=quire",
			`Get "https://s3/b?X-Amz-Signature=hunter2": refused`, "/reviews/1?key=hunter2", "Authorization: Bearer hunter2",
		} {
			log.Warn("failed", "error", errors.New(text))
		}
		flush()
		if text := out.String(); strings.Contains(text, "hunter2") || strings.Count(text, "\n") != 6 ||
			!strings.Contains(text, "@db/quire") {
			t.Errorf("got\n%s", text)
		}
	}
}

func TestUnreadLogBlocksNothingAndSaysWhatItDropped(t *testing.T) {
	reader, writer := io.Pipe()
	log, flush := serving.NewLog(writer, false, slog.LevelInfo)
	for range 200 {
		log.Info(strings.Repeat("x", 64<<10))
	}
	defer flush()
	defer reader.Close()
	for lines, line := bufio.NewReader(reader), ""; !strings.Contains(line, "lines were dropped"); {
		line, _ = lines.ReadString('\n')
	}
}
