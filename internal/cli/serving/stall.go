package serving

import (
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"time"
)

// watchBodies fails the read of a request's body with os.ErrDeadlineExceeded once nothing has come for stall.
// Reads are not watched on the connection, where net/http also waits to learn that a quiet client has gone.
func watchBodies(next http.Handler, stall time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Body != http.NoBody {
			body := &watchedBody{ReadCloser: request.Body, control: http.NewResponseController(w), stall: stall}
			body.extend() // net/http itself reads what the handler leaves
			watched := *request
			watched.Body = body
			request = &watched
		}
		next.ServeHTTP(w, request)
	})
}

type watchedBody struct {
	io.ReadCloser
	control *http.ResponseController
	stall   time.Duration
	ended   bool // from then on a deadline would cancel the request
}

func (b *watchedBody) extend() { _ = b.control.SetReadDeadline(time.Now().Add(b.stall)) }

func (b *watchedBody) Read(data []byte) (int, error) {
	const step = 32 << 10 // a chunked body fills all of data before it returns
	if !b.ended {
		b.extend()
	}
	n, err := b.ReadCloser.Read(data[:min(len(data), step)])
	b.ended = b.ended || err != nil
	return n, err
}

type watchedListener struct {
	net.Listener
	stall time.Duration
}

func (l watchedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &watchedConn{conn, l.stall}, nil
}

// watchedConn fails a write of which the client has taken nothing for stall.
type watchedConn struct {
	net.Conn
	stall time.Duration
}

// Write tries several times within stall, since the system wakes a writer only once much of its buffer is free.
func (c *watchedConn) Write(data []byte) (written int, err error) {
	const tries = 4
	for fruitless := 0; fruitless < tries; {
		_ = c.SetWriteDeadline(time.Now().Add(c.stall / tries))
		var n int
		n, err = c.Conn.Write(data[written:])
		written += n
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			break
		}
		fruitless++
		if n > 0 {
			fruitless = 0
		}
	}
	return written, err
}

// CloseWrite lets net/http deliver an early refusal to a client that is still sending.
func (c *watchedConn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}
