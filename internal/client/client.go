// Package client calls Quire's HTTP API, on a server or on its handler in this process. A refusal is a
// *model.Error; IsUnreachable tells a server that gives no answer.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/quire-review/quire/internal/model"
)

// Client is safe for concurrent use.
type Client struct {
	origin, token string
	transport     http.RoundTripper
	inProcess     bool
	// sitsOutOutages is false where the caller paces its own tries, or has a caller to tell.
	sitsOutOutages bool
}

// New returns a client of the server at origin. A nil transport means the default one.
func New(origin, token string, transport http.RoundTripper) (*Client, error) {
	at, err := url.Parse(strings.TrimSpace(origin))
	if err != nil || !isOrigin(at) {
		return nil, errors.New("the server's address must look like https://HOST[:PORT], with no path or key")
	}
	token = strings.TrimSpace(token)
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("the token holds a character that no token has")
	}
	if transport == nil {
		transport = http.DefaultTransport
	}
	return &Client{origin: at.Scheme + "://" + at.Host, token: token, transport: transport, sitsOutOutages: true}, nil
}

func isOrigin(at *url.URL) bool {
	isWeb := at.Scheme == "http" || at.Scheme == "https"
	return isWeb && at.Host != "" && strings.Trim(at.Path, "/") == "" && at.RawQuery == "" && at.User == nil
}

// InProcess returns a client that calls a handler directly, as if it listened at origin.
func InProcess(handler http.Handler, origin, token string) *Client {
	return &Client{origin: origin, token: token, transport: handlerTransport{handler}, inProcess: true}
}

// Origin returns where the client sends its requests.
func (c *Client) Origin() string { return c.origin }

// IsUnreachable reports whether err is an *UnreachableError.
func IsUnreachable(err error) bool { return errors.As(err, new(*UnreachableError)) }

// UnreachableError says that no whole answer came, or that the server cannot reach its storage.
// The request may or may not have taken effect.
type UnreachableError struct {
	Origin string
	Cause  error
}

func (e *UnreachableError) Error() string {
	if StatusOf(e.Cause) != 0 {
		return fmt.Sprintf("%s answered: %v", e.Origin, e.Cause)
	}
	return fmt.Sprintf("cannot reach the server at %s: %v", e.Origin, e.Cause)
}

func (e *UnreachableError) Unwrap() error { return e.Cause }

// statusError is a refusal with the HTTP status that it came with. A proxy's refusal has nothing else to go by.
type statusError struct {
	refusal *model.Error
	status  int
	// comeBackIn is the wait that a busy server asks for.
	comeBackIn time.Duration
}

func (e *statusError) Error() string { return e.refusal.Error() }
func (e *statusError) Unwrap() error { return e.refusal }

// StatusOf returns the HTTP status of a server's refusal, or 0 for any other error.
func StatusOf(err error) int {
	if refused, ok := errors.AsType[*statusError](err); ok {
		return refused.status
	}
	return 0
}

type request struct {
	method, path string
	query        []string
	json         any
	bytes        *io.SectionReader
	mimeType     string // of bytes
	key          string // the idempotency key
}

func get(path string) request { return request{method: http.MethodGet, path: path} }

func post(path string, json any) request {
	return request{method: http.MethodPost, path: path, json: json}
}

func patch(path string, json any) request {
	return request{method: http.MethodPatch, path: path, json: json}
}

func remove(path string) request { return request{method: http.MethodDelete, path: path} }

// with adds a parameter to the query, unless its value is "", 0 or false.
func (r request) with(name string, value any) request {
	if !reflect.ValueOf(value).IsZero() {
		r.query = append(r.query, name+"="+url.QueryEscape(fmt.Sprint(value)))
	}
	return r
}

func (c *Client) build(ctx context.Context, r request) (*http.Request, error) {
	var body io.Reader
	if r.json != nil {
		text, err := json.Marshal(r.json)
		if err != nil {
			return nil, err
		}
		body = bytes.NewReader(text)
	}
	built, err := http.NewRequestWithContext(ctx, r.method, c.origin+"/api/v1"+r.path, body)
	if err != nil {
		return nil, err
	}
	built.URL.RawQuery = strings.Join(r.query, "&")
	built.Header.Set("Authorization", "Bearer "+c.token)
	if r.key != "" {
		built.Header.Set("Idempotency-Key", r.key)
	}
	if r.json != nil {
		built.Header.Set("Content-Type", "application/json")
	}
	if r.bytes != nil {
		built.ContentLength = r.bytes.Size()
		built.Body = io.NopCloser(io.NewSectionReader(r.bytes, 0, built.ContentLength))
		built.Header.Set("Content-Type", cmp.Or(r.mimeType, "application/octet-stream"))
		// Without this, an early refusal can be lost in the reset of a connection that is still sending.
		built.Header.Set("Expect", "100-continue")
	}
	return built, nil
}

// try returns the body of a reply that is a success. It follows no redirect, so the token goes nowhere else.
func (c *Client) try(ctx context.Context, r request) (io.ReadCloser, error) {
	built, err := c.build(ctx, r)
	if err != nil {
		return nil, err
	}
	response, err := c.transport.RoundTrip(built)
	if err != nil {
		return nil, c.unreachable(ctx, err)
	}
	if response.StatusCode/100 == 2 {
		return response.Body, nil
	}
	defer response.Body.Close()
	return nil, c.refusal(ctx, response)
}

func (c *Client) unreachable(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return &UnreachableError{Origin: c.origin, Cause: cause}
}

func (c *Client) refusal(ctx context.Context, response *http.Response) error {
	text, err := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	status := response.StatusCode
	if err != nil {
		return c.unreachable(ctx, err)
	}
	var reply struct{ Error *model.Error }
	if json.Unmarshal(text, &reply) != nil || reply.Error == nil {
		if status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout {
			return c.unreachable(ctx, fmt.Errorf("its proxy answered %s", response.Status))
		}
		const message = "%s answered %s, which came from a proxy or another program than Quire"
		reply.Error = model.Errorf("unexpected_reply", message, c.origin, response.Status)
	}
	refused := &statusError{refusal: reply.Error, status: status}
	if isBusy(status) {
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
		refused.comeBackIn = time.Duration(seconds) * time.Second
	}
	if status == http.StatusServiceUnavailable || status == http.StatusRequestTimeout {
		return c.unreachable(ctx, refused)
	}
	return refused
}

func isBusy(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
}

// open makes a request, and makes it again when the server says to. A 429 has done nothing. A 503 may have, so
// only a request that is safe to repeat follows one.
func (c *Client) open(ctx context.Context, r request) (io.ReadCloser, error) {
	repeatable := r.method == http.MethodGet || r.method == http.MethodPut || r.key != ""
	patience := func(failure error) time.Duration {
		if StatusOf(failure) == http.StatusTooManyRequests {
			return busyPatience
		}
		if StatusOf(failure) == http.StatusServiceUnavailable && repeatable && c.sitsOutOutages {
			return defaultPatience
		}
		return 0
	}
	return retry(ctx, &pace{patience: patience}, func() (io.ReadCloser, error) { return c.try(ctx, r) })
}

// send makes a request whose reply says nothing.
func (c *Client) send(ctx context.Context, r request) error {
	body, err := c.open(ctx, r)
	if err != nil {
		return err
	}
	return body.Close()
}

// call makes a request and decodes its reply.
func call[T any](ctx context.Context, c *Client, r request) (value T, err error) {
	body, err := c.open(ctx, r)
	if err != nil {
		return value, err
	}
	defer body.Close()
	text, err := io.ReadAll(body)
	if err != nil {
		return value, c.unreachable(ctx, err)
	}
	if json.Unmarshal(text, &value) != nil {
		return value, fmt.Errorf("%s does not answer as a Quire server does", c.origin)
	}
	return value, nil
}
