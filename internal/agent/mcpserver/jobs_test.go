package mcpserver

import (
	"context"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/agent/capture"
)

func TestAJobOutlivesItsCallAndRunsOnceUntilItsOutcomeIsTaken(t *testing.T) {
	t.Parallel()
	all, finish := newJobs(t.Context()), make(chan struct{})
	work := func(context.Context) (capture.Result, error) {
		<-finish
		return capture.Result{}, io.EOF
	}
	first := all.start("id", work)
	if all.await(t.Context(), "id", first, 0) {
		t.Fatal("a running job counts as ended")
	}
	close(finish)
	if all.start("id", work) != first {
		t.Error("a second call started the work again")
	}
	if !all.await(t.Context(), "id", first, time.Hour) || !errors.Is(first.err, io.EOF) {
		t.Errorf("got %v, want the work's error", first.err)
	}
	if all.start("id", work) == first {
		t.Error("a failure that was reported cannot be tried again")
	}
	all.running.Wait()
}
