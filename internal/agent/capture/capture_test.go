package capture_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/quire-review/quire/internal/agent/capture"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/shared/archive"
)

func committedRig(t *testing.T) (r *rig, head string) {
	r = newRig(t, gittest.New(t))
	r.Write("a", "a\n")
	return r, r.Commit("start")
}

func (r review) expectNote(words string) {
	r.t.Helper()
	if notes := strings.Join(r.Manifest.Notes, "\n"); !strings.Contains(notes, words) || words == "" && notes != "" {
		r.t.Errorf("got notes %q, want %q", notes, words)
	}
}

func (r review) expectBase(want string) {
	r.t.Helper()
	if got := r.Manifest.Views[1].BaseRevision; got != want {
		r.t.Errorf("got base %s, want %s", got, want)
	}
}

func TestViewsAndBaseAcrossTurns(t *testing.T) {
	t.Parallel()
	r, start := committedRig(t)
	r.Write("dirty", "before the turn\n")
	first := r.turn(func() { r.Write("b", "b\n") })
	first.expect("b", "b dirty")
	first.expectNote("")

	var second string
	committed := r.turn(func() {
		r.Write("c", "c\n")
		second = r.Commit("the agent commits")
	})
	committed.expect("c", "b c dirty")
	committed.expectBase(start)
	committed.expectNote("made here or came by a pull")

	branched := r.turn(func() {
		r.Git("switch", "-qc", "topic")
		r.Write("d", "d\n")
		r.Commit("on a branch")
	})
	branched.expect("d", "d")
	branched.expectBase(second)
	branched.expectNote("to topic")
	if branched.Manifest.Views[1].Patch != 0 {
		t.Error("equal views are stored twice")
	}

	rewritten := r.turn(func() { r.Git("reset", "-q", "--hard", start) })
	rewritten.expect("b c d dirty", "")
	rewritten.expectBase(start)
	rewritten.expectNote("rebase, reset or amend")
}

func TestRepeatsAreSafe(t *testing.T) {
	t.Parallel()
	r, _ := committedRig(t)
	ids := make([]string, 4)
	var group sync.WaitGroup
	for i := range ids {
		group.Go(func() {
			begun, _ := r.recorder.Begin(t.Context(), capture.Start{Agent: "ada", Dir: r.Dir})
			ids[i] = begun.ID
		})
	}
	group.Wait()
	r.Write("b", "b\n")
	for _, id := range ids {
		if again := r.begin("ada"); again.ID != id || !again.Resumed || again.Unavailable != "" {
			t.Fatalf("got %+v, want capture %s again", again, id)
		}
	}
	first := r.publish(ids[0], capture.Finish{Summary: "first"})
	r.Write("c", "after the turn\n")
	if again := r.publish(
		ids[0],
		capture.Finish{Summary: "second"},
	); again.Review != first.Review ||
		len(r.outbox.sent) != 1 {
		t.Errorf("got %v after %v, and %d publishes", again.Review, first.Review, len(r.outbox.sent))
	}
	first.expect("b", "b")
	if next := r.begin("ada"); next.ID == ids[0] || next.Room != filepath.Base(r.Dir) {
		t.Errorf("the next turn is %+v", next)
	}
	if _, err := r.recorder.Publish(t.Context(), "../x", capture.Finish{}); !errors.Is(err, capture.ErrUnknown) {
		t.Errorf("got %v", err)
	}
}

func TestSpoolKeepsOrderAndDestination(t *testing.T) {
	t.Parallel()
	r, _ := committedRig(t)
	r.outbox.refusal = errors.New("down")
	for _, summary := range []string{"one", "two"} {
		begun := r.begin("ada")
		r.Write(summary, "x\n")
		if result, err := r.recorder.Publish(
			t.Context(),
			begun.ID,
			capture.Finish{Summary: summary},
		); err == nil ||
			result.Status != capture.Spooled {
			t.Fatalf("got %s, %v", result.Status, err)
		}
	}
	r.outbox.refusal, r.outbox.name = nil, "another server"
	if sent, err := r.recorder.SendPending(t.Context()); len(sent) > 0 || err != nil {
		t.Fatalf("another destination got %v, %v", sent, err)
	}
	r.outbox.name = "test"
	r.turn(func() { r.Write("three", "x\n") }).expect("three", "one three two")
	if sent := r.outbox.sent; len(sent) != 3 || sent[0].Summary != "one" || sent[1].Summary != "two" {
		t.Errorf("got %v", sent)
	}
}

func TestADeletedReviewBlocksItsCapture(t *testing.T) {
	t.Parallel()
	r, _ := committedRig(t)
	begun := r.begin("ada")
	for _, refusal := range []error{model.ErrDeleted, nil} {
		r.outbox.refusal = refusal
		if _, err := r.recorder.Publish(t.Context(), begun.ID, capture.Finish{}); !errors.Is(err, capture.ErrBlocked) {
			t.Errorf("got %v", err)
		}
	}
	if pending, _, _ := r.recorder.Pending(); len(pending)+len(r.outbox.sent) > 0 {
		t.Errorf("%d wait and %d were sent", len(pending), len(r.outbox.sent))
	}
}

func TestALostBaselineIsReportedNotRetaken(t *testing.T) {
	t.Parallel()
	for name, lost := range map[string]string{"folder": "", "objects": "objects"} {
		t.Run(name, func(t *testing.T) {
			r, _ := committedRig(t)
			r.Write("dirty", "x\n")
			begun := r.begin("ada")
			r.Write("b", "b\n")
			r.Write("dirty", "y\n")
			r.Must(os.RemoveAll(filepath.Join(r.recorder.Folder, "baselines", begun.ID, lost)))
			if again := r.begin("ada"); again.ID != begun.ID {
				t.Fatalf("got a new capture %+v", again)
			}
			got := r.publish(begun.ID, capture.Finish{SkipEmpty: true})
			got.expect("", "b dirty")
			if view := got.Manifest.Views[0]; view.State != archive.StateUnavailable ||
				!strings.Contains(view.Reason, "lost") {
				t.Errorf("got %+v", view)
			}
		})
	}
}

func TestOverlapAndInterruptionAreSaid(t *testing.T) {
	t.Parallel()
	r, _ := committedRig(t)
	ada, bob := r.begin("ada"), r.begin("bob")
	r.publish(bob.ID, capture.Finish{}).expectNote("(ada) overlapped")
	interrupted := r.publish(ada.ID, capture.Finish{Interrupted: true})
	interrupted.expectNote("(bob) overlapped")
	interrupted.expectNote("was interrupted")
	r.turn(func() {}).expectNote("")
}

func TestOutsideGitAndUnchangedTurns(t *testing.T) {
	t.Parallel()
	r, _ := committedRig(t)
	r.Write("dirty", "x\n")
	if result, err := r.recorder.Publish(
		t.Context(),
		r.begin("ada").ID,
		capture.Finish{SkipEmpty: true},
	); result.Status != capture.Unchanged ||
		len(r.outbox.sent) > 0 {
		t.Errorf("got %s, %v", result.Status, err)
	}
	r.Must(os.RemoveAll(r.Path(".git")))
	if got := r.turn(func() { r.Write("b", "b\n") }); got.State != archive.StateNotGit || got.Unavailable == "" {
		t.Errorf("got %+v", got.Result)
	}
}
