package client

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	defaultPatience = 30 * time.Second
	// absentPatience is for a server that has not taken one connection: most likely it does not run.
	absentPatience = 2 * time.Second
	busyPatience   = 2 * time.Minute
)

// retry calls try until it succeeds, or until the pace has no patience left with its failure.
func retry[T any](ctx context.Context, p *pace, try func() (T, error)) (T, error) {
	p.deadline, _ = ctx.Deadline()
	noteFailure := func() (value T, _ error) {
		value, p.failure = try()
		return value, p.failure
	}
	return backoff.Retry(ctx, noteFailure, backoff.WithBackOff(p), backoff.WithMaxElapsedTime(0))
}

// A pace is a backoff.BackOff whose time limit depends on the failure, and starts anew at Reset.
type pace struct {
	// patience returns how long failures may last if this is the latest.
	patience func(failure error) time.Duration

	pauses       backoff.ExponentialBackOff
	failure      error
	failingSince time.Time
	deadline     time.Time
}

// Reset gives pauses of 25 to 50 ms at first, and of 1 to 2 s in the end.
func (p *pace) Reset() {
	p.failingSince = time.Time{}
	p.pauses = backoff.ExponentialBackOff{
		InitialInterval: 37500 * time.Microsecond, MaxInterval: 1500 * time.Millisecond,
		Multiplier: 2, RandomizationFactor: 1.0 / 3,
	}
}

func (p *pace) NextBackOff() time.Duration {
	if p.failingSince.IsZero() {
		p.failingSince = time.Now()
	}
	pause := p.pauses.NextBackOff()
	if refused, ok := errors.AsType[*statusError](p.failure); ok && isBusy(refused.status) {
		pause += refused.comeBackIn
		if !p.deadline.IsZero() && time.Until(p.deadline) < pause {
			return backoff.Stop // the refusal says more than the deadline would
		}
	}
	if time.Since(p.failingSince)+pause > p.patience(p.failure) {
		return backoff.Stop
	}
	return pause
}
