package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// A call is a GET request with what its answer must be.
type call struct {
	path, headers string
	status        int
	// size is that of the body, or 0 where that may vary.
	size int64
}

// A caller sends calls on one connection. It does far less than http.Client, whose work would
// share the processor with both servers and make them look alike.
type caller struct {
	net.Conn
	answers *bufio.Reader
}

func dial(server *viewServer) (*caller, error) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(server.Origin, "http://"))
	if err != nil {
		return nil, err
	}
	return &caller{conn, bufio.NewReaderSize(conn, 128<<10)}, nil
}

func (c *caller) send(request call, body io.Writer) error {
	_ = c.SetDeadline(time.Now().Add(time.Minute))
	if _, err := fmt.Fprintf(c, "GET %s HTTP/1.1\r\nHost: %s\r\n%s\r\n", request.path, c.RemoteAddr(), request.headers); err != nil {
		return err
	}
	response, err := http.ReadResponse(c.answers, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	size, err := io.Copy(body, response.Body)
	if err == nil && (response.StatusCode != request.status || request.size > 0 && size != request.size) {
		err = fmt.Errorf("%s: got %s with %d bytes", request.path, response.Status, size)
	}
	return err
}

// underLoad is a trial in which every connection sends one call after another for a time. Any wrong answer fails it.
func underLoad(server *viewServer, calls []call, length time.Duration) trial {
	return func() (figures, error) {
		times, failures := make([][]float64, readers), make([]error, readers)
		var group sync.WaitGroup
		start := time.Now()
		for i := range readers {
			group.Go(func() { times[i], failures[i] = keepCalling(server, calls, i*len(calls)/readers, start.Add(length)) })
		}
		group.Wait()
		if err := errors.Join(failures...); err != nil {
			return nil, err
		}
		all := slices.Concat(times...)
		return figures{elapsed: millisecondsSince(start) / float64(len(all)), slowAnswer: quantile(all, 0.95)}, nil
	}
}

func keepCalling(server *viewServer, calls []call, first int, until time.Time) (times []float64, err error) {
	c, err := dial(server)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	for err == nil && (times == nil || time.Now().Before(until)) {
		start := time.Now()
		err = c.send(calls[(first+len(times))%len(calls)], io.Discard)
		times = append(times, millisecondsSince(start))
	}
	return times, err
}
