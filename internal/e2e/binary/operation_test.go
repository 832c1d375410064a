//go:build unix

package binary_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"
)

func TestTerminatedServerEndsStreamsAndFinishesAnUpload(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	var log bytes.Buffer
	cmd := s.command("serve", "--addr", "0", "--json", "--no-open", "--log-format", "json", "--shutdown-grace", "1h")
	cmd.Stderr = &log
	server := s.view(cmd)
	begin := func(request, headers string) (net.Conn, *bufio.Reader) {
		host := strings.TrimPrefix(server.Origin, "http://")
		conn, err := net.Dial("tcp", host)
		s.Must(err)
		t.Cleanup(func() { _ = conn.Close() })
		_, err = fmt.Fprintf(
			conn,
			"%s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n%s\r\n",
			request,
			host,
			server.Key,
			headers,
		)
		s.Must(err)
		return conn, bufio.NewReader(conn)
	}
	_, stream := begin("GET /api/v1/events", "")
	contains(t, s.line(stream), "200")
	upload, replies := begin(
		"POST /api/v1/reviews?room=r",
		fmt.Sprintf("Expect: 100-continue\r\nContent-Length: %d\r\n", len(samplePatch)),
	)
	contains(t, s.line(replies)+s.line(replies), "100 Continue")

	s.Must(cmd.Process.Signal(syscall.SIGTERM))
	_, err := io.ReadAll(stream)
	s.Must(err)
	_, err = io.WriteString(upload, samplePatch)
	s.Must(err)
	reply, err := http.ReadResponse(replies, nil)
	s.Must(err)
	defer reply.Body.Close()
	equal(t, "the upload", reply.Status, "201 Created")
	s.Must(cmd.Wait())
	contains(t, log.String(), `"msg":"stopping","grace":"1h0m0s"`, `"route":"/api/v1/reviews","status":201`)
	if strings.Contains(log.String(), server.Key) {
		t.Errorf("the log holds the key:\n%s", &log)
	}
}

func TestOperationFlagsRefuseMistakes(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.refuse(2, "text, json", "serve", "--addr", "0", "--log-format", "xml")
	s.refuse(2, "debug, info", "serve", "--addr", "0", "--log-level", "loud")
	s.refuse(2, "--rate-limit", "serve", "--addr", "0", "--rate-limit", "-1")
}

func TestServerWarnsInItsJSONLogOfAnotherBlobStore(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	id := s.push("HEAD", "--room", "shop").ID
	logOf := func(args ...string) string {
		var log bytes.Buffer
		cmd := s.command(append([]string{"serve", "--addr", "0", "--no-open", "--log-format", "json"}, args...)...)
		cmd.Stderr = &log
		stdout, err := cmd.StdoutPipe()
		s.Must(err)
		s.Must(cmd.Start())
		s.line(bufio.NewReader(stdout))
		s.Must(cmd.Process.Signal(syscall.SIGTERM))
		s.Must(cmd.Wait())
		for line := range strings.Lines(log.String()) {
			decode[map[string]any](t, line)
		}
		return log.String()
	}
	if log := logOf(); strings.Contains(log, "WARN") {
		t.Errorf("on its own blobs:\n%s", log)
	}
	contains(t, logOf("--blobs", t.TempDir()), "the blob store lacks", id)
	contains(
		t,
		s.finish(s.command("doctor")).stdout,
		"failed   server       the server of this data folder keeps its data elsewhere",
	)
}
