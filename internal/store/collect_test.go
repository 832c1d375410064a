package store_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

func leaveUnused(t *testing.T, s *store.Store, keys ...string) {
	t.Helper()
	for _, key := range keys {
		hold, err := s.Lease(t.Context(), key)
		succeed(t, err)
		succeed(t, s.Release(t.Context(), hold))
	}
}

// hangDelete returns once a collector is inside its first delete. answer ends each, and returns the collector's error.
func hangDelete(t *testing.T, s *store.Store) (answer func(error) error) {
	begun, answers, ended := make(chan struct{}), make(chan error), make(chan error, 1)
	begin := sync.OnceFunc(func() { close(begun) })
	go func() {
		_, err := s.CollectBlobs(t.Context(), func(context.Context, string) error {
			begin()
			return <-answers
		})
		ended <- err
	}()
	select {
	case <-begun:
	case err := <-ended:
		t.Fatalf("the collector deleted nothing: %v", err)
	}
	return func(err error) error {
		for {
			select {
			case answers <- err:
			case result := <-ended:
				return result
			}
		}
	}
}

func expectCollected(t *testing.T, s *store.Store, want ...string) {
	t.Helper()
	var got []string
	removed, err := s.CollectBlobs(t.Context(), func(_ context.Context, key string) error {
		got = append(got, key)
		return nil
	})
	if slices.Sort(got); err != nil || removed != len(want) || !slices.Equal(got, want) {
		t.Errorf("the collector deleted %q and counted %d, want %q: %v", got, removed, want, err)
	}
}

// expectRefused runs the clock fast, so that a hold soon gives up waiting.
func expectRefused(t *testing.T, s *store.Store, key string) {
	t.Helper()
	var readings atomic.Int64
	s.Now = func() time.Time { return time.Now().Add(time.Duration(readings.Add(1)) * 3 * time.Second) }
	defer func() { s.Now = time.Now }()
	lease := s.NewBackupLease(t.Context())
	_, err := s.Lease(t.Context(), key)
	if leaseErr := lease.Lease(
		t.Context(),
		key,
	); !errors.Is(err, model.ErrUnavailable) ||
		!errors.Is(leaseErr, model.ErrUnavailable) {
		t.Errorf("while its delete may take effect, a hold on %s got %v, and a lease %v", key, err, leaseErr)
	}
	succeed(t, lease.End(t.Context()))
}

func moveClock(s *store.Store, by time.Duration) {
	s.Now = func() time.Time { return time.Now().Add(by) }
}

func aHangingDeleteStopsOnlyItsBlob(t *testing.T, all processes) {
	leaveUnused(t, all[0], "old")
	answer := hangDelete(t, all[0])
	all.each(t, func(_ int, s *store.Store) error {
		_, _, err := addTurn(t.Context(), s, "")
		return err
	})
	leaveUnused(t, all[0], "other")
	expectRefused(t, all[1], "old")
	lease := all[2].NewBackupLease(t.Context())
	dumped, err := all[2].Dump(t.Context(), lease, func(string) (io.Writer, error) { return io.Discard, nil })
	if err != nil || len(dumped.Blobs) > 0 {
		t.Errorf("a dump wants the blobs %q, %v", dumped.Blobs, err)
	}
	expectCollected(t, all[3])
	succeed(t, lease.End(t.Context()))

	// A hold reads the clock to write, to begin its wait and in each round of that.
	now, readings, waiting, held := time.Now(), 0, make(chan struct{}), make(chan error)
	all[1].Now = func() time.Time {
		if readings++; readings == 5 {
			close(waiting)
		}
		return now
	}
	var hold store.Lease
	go func() {
		var err error
		hold, err = all[1].Lease(t.Context(), "old")
		held <- err
	}()
	select {
	case <-waiting:
	case err := <-held:
		t.Fatalf("a hold did not wait for the delete: %v", err)
	}
	expectCollected(t, all[3], "other")
	succeed(t, answer(nil))
	succeed(t, <-held)
	expectCollected(t, all[3])
	succeed(t, all[3].Release(t.Context(), hold))
	expectCollected(t, all[3], "old")
}

func anUnansweredDeleteKeepsItsLease(t *testing.T, all processes) {
	leaveUnused(t, all[0], "old")
	if err := hangDelete(t, all[0])(model.ErrUnavailable); !errors.Is(err, model.ErrUnavailable) {
		t.Errorf("the collector returned %v", err)
	}
	expectCollected(t, all[1], "old") // at once, now that the blob store answers
	expectCollected(t, all[1])
	expectRefused(t, all[2], "old") // since the first delete may yet arrive
	moveClock(all[2], 10*time.Minute)
	leaveUnused(t, all[2], "old")
}

func aBrokenDeleteIsRepeated(t *testing.T, all processes) {
	leaveUnused(t, all[0], "old")
	var next error = model.ErrUnavailable
	removed, err := all[0].CollectBlobs(t.Context(), func(context.Context, string) (err error) {
		err, next = next, nil
		return err
	})
	if removed != 1 || err != nil {
		t.Errorf("the collector removed %d blobs, and returned %v", removed, err)
	}
	expectRefused(t, all[1], "old")
}

func aCollectorThatFrozeForgetsNoBlob(t *testing.T, all processes) {
	var ahead atomic.Int64
	for _, s := range all {
		s.Now = func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	}
	leaveUnused(t, all[0], "old")
	answer := hangDelete(t, all[0])
	ahead.Store(int64(10 * time.Minute))
	leaveUnused(t, all[1], "old")
	succeed(t, answer(nil))
	expectCollected(t, all[1], "old")
}

func aRefusedDeleteStopsNothing(t *testing.T, all processes) {
	leaveUnused(t, all[0], "a", "b", "c")
	removed, err := all[0].CollectBlobs(t.Context(), func(_ context.Context, key string) error {
		return map[string]error{"a": fs.ErrPermission, "c": fs.ErrPermission}[key]
	})
	if removed != 1 || !errors.Is(err, fs.ErrPermission) {
		t.Errorf("the collector removed %d blobs, and returned %v", removed, err)
	}
	leaveUnused(t, all[1], "a")
	expectCollected(t, all[1], "a", "c")

	leaveUnused(t, all[0], "d")
	finishDelete := hangDelete(t, all[0])
	if err := finishDelete(errors.Join(blob.ErrNotSent, model.ErrUnavailable)); !errors.Is(err, blob.ErrNotSent) {
		t.Errorf("the collector returned %v", err)
	}
	leaveUnused(t, all[1], "d")
}

func anAnalysisGoesBeforeItsBytes(t *testing.T, all processes) {
	ctx := t.Context()
	archive, err := all[0].Lease(ctx, "archive")
	succeed(t, err)
	review, _, err := addTurn(ctx, all[0], "")
	succeed(t, err)
	leaveUnused(t, all[0], "tail")
	succeed(t, all[0].KeepAnalysis(ctx, "archive", "", store.Analysis{Blob: "tail"}, ""))
	succeed(t, all[0].Purge(ctx, review.ID))
	answer := hangDelete(t, all[0])
	_, _, err = addTurn(ctx, all[1], "")
	succeed(t, errors.Join(err, all[1].Release(ctx, archive)))
	if analysis, err := all[1].Analysis(ctx, "archive"); analysis != nil || err != nil {
		t.Errorf("the same archive, published again, has the analysis %+v, which is being deleted: %v", analysis, err)
	}
	succeed(t, answer(nil))
}

func aHoldThatRanOutStoresNothing(t *testing.T, all processes) {
	hold, err := all[0].Lease(t.Context(), "slow")
	succeed(t, err)
	moveClock(all[1], 7*time.Hour)
	succeed(t, all[1].Expire(t.Context(), store.Lifetimes{}))
	expectCollected(t, all[1], "slow")
	turn := store.ReviewAddition{Lease: hold}
	turn.Room, turn.Agent, turn.Blob, turn.Views = "r", "a", "slow", slices.Grow(turn.Views, 1)[:1]
	if _, _, err := all[0].AddReview(t.Context(), turn); !errors.Is(err, model.ErrUnavailable) {
		t.Errorf("a review whose blob has gone got %v", err)
	}
}
