package binary_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/comments/feedback"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func (v viewer) reviewer(t *testing.T) reviewer {
	return reviewer{&servertest.Site{T: t, Origin: v.Origin, Key: v.Key}, v.Review}
}

func (r reviewer) submit(verdict model.Verdict) {
	r.T.Helper()
	body := `{"verdict":"` + string(verdict) + `"}`
	servertest.JSON[model.Submitted](
		r.Site,
		http.StatusOK,
		http.MethodPost,
		"/api/v1/reviews/"+r.review+"/submit",
		body,
	)
}

func TestAScriptGatesOnTheVerdictOfThisRound(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.refuse(2, "--exit-code needs --wait", "--exit-code")
	s.Write("a.txt", "kept\nnew\n")
	uncollected := s.view(s.command("--json", "--no-open"))
	uncollected.reviewer(t).submit(model.VerdictApproved)
	uncollected.kill()

	for _, round := range []struct {
		verdict model.Verdict
		status  int
	}{{model.VerdictChangesRequested, 3}, {model.VerdictCommented, 0}, {model.VerdictApproved, 0}} {
		s.Write("a.txt", "kept\n"+string(round.verdict)+"\n")
		cmd := s.command("--wait", "--exit-code", "--json", "--no-open")
		stdout, _ := s.started(cmd)
		decode[viewer](t, s.line(stdout)).reviewer(t).submit(round.verdict)
		printed, err := io.ReadAll(stdout)
		s.Must(err)
		_ = cmd.Wait()
		equal(t, "the verdict", string(decode[feedback.Page](t, string(printed)).Verdict), string(round.verdict))
		if status := cmd.ProcessState.ExitCode(); status != round.status {
			t.Errorf("%s: the status is %d, want %d", round.verdict, status, round.status)
		}
	}
}

func TestAnApprovalOfOtherCodePassesNoGate(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	// gate waits on one text, while answer gives a verdict.
	gate := func(text string, status int, answer func(reviewer)) {
		t.Helper()
		s.Write("a.txt", text)
		cmd := s.command("--wait", "--exit-code", "--json", "--no-open")
		stdout, _ := s.started(cmd)
		answer(decode[viewer](t, s.line(stdout)).reviewer(t))
		printed, err := io.ReadAll(stdout)
		s.Must(err)
		_ = cmd.Wait()
		if got := cmd.ProcessState.ExitCode(); got != status {
			t.Errorf("%s: the status is %d, want %d", text, got, status)
		}
		if decode[feedback.Page](t, string(printed)).Verdict == model.VerdictApproved {
			t.Errorf("%s counts as approved", text)
		}
	}
	onLater := func(text string, verdict model.Verdict) func(reviewer) {
		return func(reviewer) {
			s.Write("a.txt", text)
			later := s.view(s.command("--json", "--no-open"))
			later.reviewer(t).submit(verdict)
			later.kill()
		}
	}
	var first string
	gate("first", 3, func(r reviewer) {
		first = r.review
		onLater("refused", model.VerdictChangesRequested)(r)
	})
	gate("second", 1, func(r reviewer) { reviewer{r.Site, first}.submit(model.VerdictApproved) })
	gate("third", 1, onLater("approved", model.VerdictApproved))
	gate("refused", 3, func(r reviewer) { r.submit(model.VerdictCommented) })
}

func TestACommitMakesTheApprovalOfACleanCheckoutStale(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	first := s.view(s.command("--json", "--no-open"))
	first.reviewer(t).submit(model.VerdictApproved)
	first.kill()
	s.Write("a.txt", "unseen\n")
	s.Commit("Unseen")
	second := s.view(s.command("--json", "--no-open"))
	contains(t, second.reviewer(t).Get("/api/v1/reviews/"+second.Review).Body, `"stale":true`)
}

func TestABranchKeepsItsThreadsWhileItHasItsCommits(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Git("branch", "base")
	s.Git("switch", "-c", "work")
	s.Write("a.txt", "kept\nnew\n")
	s.Commit("Work")
	first := s.view(s.command("--base", "base", "--json", "--no-open"))
	first.reviewer(t).send(model.SendNow, "Why new?")
	first.kill()
	wantThread := func(where string) {
		t.Helper()
		v := s.view(s.command("--base", "base", "--json", "--no-open"))
		if got := len(v.reviewer(t).threads()); got != 1 {
			t.Errorf("%s: %d threads", where, got)
		}
		v.kill()
	}

	s.Git("switch", "-c", "stacked")
	wantThread("on a new branch with the same commits")
	s.Git("switch", "work")
	s.Write("b.txt", "more\n")
	wantThread("back on the first")
	s.Git("branch", "-m", "renamed")
	wantThread("under a new name")
	s.Write("b.txt", "still more\n")
	wantThread("in the next round under that name")
}

func TestEveryWayToNameABranchIsOneSeries(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Git("branch", "base")
	s.Git("switch", "-c", "work")
	s.Write("a.txt", "kept\nnew\n")
	first := s.view(s.command("--json", "--no-open"))
	first.reviewer(t).send(model.SendNow, "Why new?")
	first.kill()
	s.Write("b.txt", "more\n")
	s.Commit("One")
	s.Write("a.txt", "kept\nnewer\n")
	s.Commit("Two")
	s.Git("update-ref", "refs/remotes/origin/work", "HEAD")

	for input, want := range map[string]int{"base...origin/work": 1, "HEAD": 1, "base..": 1, "base..work~1": 0} {
		v := s.view(s.command(input, "--json", "--no-open"))
		if got := len(v.reviewer(t).threads()); got != want {
			t.Errorf("%s has %d threads, want %d", input, got, want)
		}
		v.kill()
	}

	_, stderr := s.started(s.command("base...work", "--no-open"))
	for line := ""; !strings.Contains(line, "from earlier ones"); {
		line = s.line(stderr)
	}
	contains(t, s.line(stderr), "a.txt:2  open, code changed: Why new?")
	_, stderr = s.started(s.command("open", "--no-open", "--addr", "127.0.0.1:0"))
	contains(t, s.line(stderr)+s.line(stderr), "work base...work", "1 open thread")
}
