package binary_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/testkit/servicetest"
)

// team is two quire serve processes, each with its own data folder, on one PostgreSQL and one S3 server.
type team struct {
	shell
	database *servicetest.Postgres
	bucket   *servicetest.S3
	key      string
	args     []string
	log      string
	// origins is nil for a server that is dead, since its port is anyone's then.
	origins [2]atomic.Pointer[string]
	members [2]shell
	servers [2]viewer
}

func newTeam(t *testing.T, args ...string) *team {
	m := &team{
		shell:    newShell(t),
		database: servicetest.StartPostgres(t),
		bucket:   servicetest.StartS3(t),
		key:      rand.Text(),
		args:     args,
	}
	m.log = filepath.Join(t.TempDir(), "log")
	m.args = append(m.args, "--database", m.database.URL, "--blobs", m.bucket.URL())
	for i := range m.members {
		m.members[i] = m.with("QUIRE_KEY="+m.key, "QUIRE_DATA="+t.TempDir())
		m.start(i)
	}
	return m
}

func (m *team) start(i int) {
	log, err := os.OpenFile(m.log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	m.Must(err)
	defer log.Close()
	cmd := m.members[i].command(append([]string{"serve", "--addr", "127.0.0.1:0", "--json", "--no-open"}, m.args...)...)
	cmd.Stderr = log
	started := m.view(cmd)
	m.servers[i] = started
	m.origins[i].Store(&started.Origin)
}

func (m *team) kill(i int) {
	m.origins[i].Store(nil)
	m.servers[i].kill()
}

// call is a request, with headers as names and values in turn.
type call struct {
	method, path, body string
	headers            []string
}

func get(path string, headers ...string) call { return call{"GET", path, "", headers} }

func post(path string, body any, headers ...string) call {
	text, isText := body.(string)
	if !isText {
		encoded, _ := json.Marshal(body)
		text = string(encoded)
	}
	return call{"POST", path, text, headers}
}

func (m *team) open(ctx context.Context, server int, c call) (*http.Response, error) {
	origin := m.origins[server].Load()
	if origin == nil {
		return nil, fmt.Errorf("server %d is dead", server)
	}
	request, err := http.NewRequestWithContext(ctx, c.method, *origin+c.path, strings.NewReader(c.body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+m.key)
	for i := 0; i < len(c.headers); i += 2 {
		request.Header.Set(c.headers[i], c.headers[i+1])
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (m *team) send(ctx context.Context, server int, c call) (status int, header http.Header, body string, err error) {
	response, err := m.open(ctx, server, c)
	if err != nil {
		return 0, nil, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, response.Header, string(text), err
}

// ask requires a status of one server.
func (m *team) ask(server, want int, c call) (string, http.Header) {
	m.t.Helper()
	status, header, body, err := m.send(m.t.Context(), server, c)
	if status != want || err != nil {
		m.t.Fatalf("%s %s on server %d: got %d %.300s (%v), want %d", c.method, c.path, server, status, body, err, want)
	}
	return body, header
}

// balancer sends each request to the other server than the last, and repeats those that may be repeated.
type balancer struct {
	*team
	next int
	// err is the first failure, after which nothing is sent.
	err error
}

func (b *balancer) do(ctx context.Context, c call) string {
	for b.err == nil {
		b.next = 1 - b.next
		status, _, body, err := b.send(ctx, b.next, c)
		switch {
		case err != nil, status == http.StatusServiceUnavailable, status == http.StatusTooManyRequests:
			b.err = ctx.Err()
			time.Sleep(20 * time.Millisecond)
		case status < 300:
			return body
		default:
			b.err = fmt.Errorf("%s %s: %d %.300s", c.method, c.path, status, body)
		}
	}
	return ""
}

// create returns the id of what a request has made.
func (b *balancer) create(ctx context.Context, c call) string {
	var made struct{ ID string }
	if body := b.do(ctx, c); b.err == nil {
		b.err = json.Unmarshal([]byte(body), &made)
	}
	return made.ID
}

func (m *team) checkLogHasNoSecret() {
	log, err := os.ReadFile(m.log)
	m.Must(err)
	_, rest, _ := strings.Cut(m.bucket.URL(), "quire:")
	bucketSecret, _, _ := strings.Cut(rest, "@")
	for _, secret := range []string{m.key, m.database.Password, bucketSecret} {
		if bytes.Contains(log, []byte(secret)) {
			m.t.Errorf("the log holds the secret %s", secret)
		}
	}
}
