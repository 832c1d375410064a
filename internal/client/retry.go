package client

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"time"
)

const (
	defaultPatience = 30 * time.Second
	// absentPatience is for a server that has not taken one connection: most likely it does not run.
	absentPatience = 2 * time.Second
	busyPatience   = 2 * time.Minute

	firstPause   = 50 * time.Millisecond
	longestPause = 2 * time.Second
)

// open makes a request, and makes it again when the server says to. A 429 has done nothing. A 503 may have, so
// only a request that is safe to repeat follows one.
func (c *Client) open(ctx context.Context, r request) (io.ReadCloser, error) {
	repeatable := r.method == http.MethodGet || r.method == http.MethodPut || r.key != ""
	for pace := newRetry(0); ; {
		body, err := c.try(ctx, r)
		busy, ok := errors.AsType[busyError](err)
		if !ok || StatusOf(err) == http.StatusServiceUnavailable && (!repeatable || !c.sitsOutOutages) {
			return body, err
		}
		if pace.pause(ctx, err) != nil {
			return nil, cmp.Or(ctx.Err(), busy.error)
		}
	}
}

// retry paces the tries of one request or publish. Its patience starts anew whenever the publish gets further.
type retry struct {
	patience     time.Duration
	connected    bool
	furthest     int
	failingSince time.Time
	next         time.Duration
}

func newRetry(patience time.Duration) *retry {
	return &retry{patience: cmp.Or(patience, defaultPatience)}
}

// reach notes that the server has answered, and holds this many parts.
func (r *retry) reach(parts int) {
	r.connected = true
	if parts > r.furthest {
		r.furthest, r.failingSince = parts, time.Time{}
	}
}

// pause waits for the next try, or returns the error that ends the tries.
func (r *retry) pause(ctx context.Context, failure error) error {
	if r.failingSince.IsZero() {
		r.failingSince, r.next = time.Now(), firstPause
	}
	wait := r.next/2 + rand.N(r.next/2)
	r.next = min(2*r.next, longestPause)
	if network, ok := errors.AsType[*net.OpError](failure); !ok || network.Op != "dial" {
		r.connected = true
	}
	patience := r.patience
	if busy, ok := errors.AsType[busyError](failure); ok {
		if wait += busy.wait; StatusOf(failure) == http.StatusTooManyRequests {
			patience = busyPatience
		}
		if deadline, limited := ctx.Deadline(); limited && time.Until(deadline) < wait {
			return failure
		}
	} else if _, ok := errors.AsType[*UnreachableError](failure); !ok || isLasting(failure) {
		return failure
	} else if !r.connected {
		patience = min(patience, absentPatience)
	}
	if time.Since(r.failingSince)+wait > patience {
		return failure
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}

// isLasting reports a failure that waiting does not mend.
func isLasting(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	return untrusted || notTLS
}
