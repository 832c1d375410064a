package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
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

func dial(server *viewServer) *caller {
	conn := must(net.Dial("tcp", strings.TrimPrefix(server.Origin, "http://")))
	return &caller{Conn: conn, answers: bufio.NewReaderSize(conn, 128<<10)}
}

func (c *caller) send(request call, body io.Writer) {
	_ = c.SetDeadline(time.Now().Add(time.Minute))
	must(fmt.Fprintf(c, "GET %s HTTP/1.1\r\nHost: %s\r\n%s\r\n", request.path, c.RemoteAddr(), request.headers))
	response, err := http.ReadResponse(c.answers, nil)
	check(err)
	defer response.Body.Close()
	size := must(io.Copy(body, response.Body))
	if response.StatusCode != request.status || request.size > 0 && size != request.size {
		failf("%s: got %s with %d bytes", request.path, response.Status, size)
	}
}

// underLoad is a trial in which every connection sends one call after another for a time. A wrong answer fails it. All
// take their calls from one list, and a run goes on where the last one stopped.
func underLoad(server *viewServer, calls []call, length time.Duration) trial {
	var sent atomic.Int64
	next := func() call { return calls[int(sent.Add(1))%len(calls)] }
	return func() figures {
		times := make([][]float64, readers)
		var callers crew
		start, used := time.Now(), server.processorTime()
		for i := range readers {
			callers.start(func() { times[i] = keepCalling(server, next, start.Add(length)) })
		}
		check(callers.Wait())
		all := slices.Concat(times...)
		count := float64(len(all))
		return figures{
			elapsed: millisecondsSince(start) / count, slowAnswer: quantile(all, 0.95),
			processorTime: (server.processorTime() - used) / count,
		}
	}
}

func keepCalling(server *viewServer, next func() call, until time.Time) (times []float64) {
	c := dial(server)
	defer c.Close()
	for times == nil || time.Now().Before(until) {
		start := time.Now()
		c.send(next(), io.Discard)
		times = append(times, millisecondsSince(start))
	}
	return times
}
