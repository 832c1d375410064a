package main

import (
	"fmt"

	"golang.org/x/sync/errgroup"
)

// A failure ends a group, as t.Fatal ends a test: no row can be measured without the steps before it. It travels as a
// panic, so that deferred calls still stop the group's servers and browsers.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func failf(format string, args ...any) { check(fmt.Errorf(format, args...)) }

// attempt returns the failure that ended some steps, or nil.
func attempt(steps func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	steps()
	return nil
}

// labelled puts a name before the failure of some steps.
func labelled(name string, steps func()) {
	if err := attempt(steps); err != nil {
		failf("%s: %w", name, err)
	}
}

// A crew runs steps that can fail on goroutines of their own. Wait returns the first failure.
type crew struct{ errgroup.Group }

func (c *crew) start(steps func()) {
	c.Go(func() error { return attempt(steps) })
}
