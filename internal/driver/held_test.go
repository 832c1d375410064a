package driver_test

import (
	"context"
	"errors"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

// stoppable lends engines that all stop for good at a call made while stop is set.
type stoppable struct {
	lent int
	stop bool
}

func (s *stoppable) Run(ctx context.Context, work func(driver.Call) error) error {
	return s.RunLong(ctx, work)
}

func (s *stoppable) RunLong(ctx context.Context, work func(driver.Call) error) error {
	s.lent++
	stopped := false
	return driver.Native().Run(ctx, func(call driver.Call) error {
		return work(func(request, payload []byte) ([]byte, error) {
			if stopped = stopped || s.stop; stopped {
				return nil, errors.New("the engine stopped")
			}
			return call(request, payload)
		})
	})
}

func TestReadsStayOnOneEngineUntilItStops(t *testing.T) {
	engines := new(stoppable)
	source := patchtest.Source(patchtest.Pack(t, []byte("--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+b\n")))
	err := driver.New(engines).Open(source).OnOneEngine(t.Context(), func(review *driver.Review) error {
		for i, step := range []struct {
			stop bool
			lent int
		}{{false, 1}, {false, 1}, {true, 1}, {false, 2}} {
			engines.stop = step.stop
			if _, err := review.Rows(
				t.Context(),
				driver.Position{},
				9,
				"?",
			); (err != nil) != step.stop ||
				engines.lent != step.lent {
				t.Errorf("read %d: %v, with %d engines lent", i, err, engines.lent)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAStandInLendsEnginesUntilTheOthersAreReady(t *testing.T) {
	standIn, others, ready := new(stoppable), new(stoppable), make(chan struct{})
	source := patchtest.Source(patchtest.Pack(t, []byte("--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+b\n")))
	review := driver.New(driver.Until(ready, standIn, others)).Open(source)
	_, before := review.Describe(t.Context())
	close(ready)
	_, after := review.Describe(t.Context())
	if err := errors.Join(before, after); err != nil || standIn.lent != 1 || others.lent != 1 {
		t.Errorf("the stand-in lent %d engines and the others %d: %v", standIn.lent, others.lent, err)
	}
}
