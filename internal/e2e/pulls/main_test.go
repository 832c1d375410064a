// Package pulls_test runs quire pr in this process, against a real Gitea and a stand-in for GitHub.
package pulls_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/quire-review/quire/internal/cli"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/enginetest"
	"github.com/quire-review/quire/internal/testkit/forgetest"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

func TestMain(m *testing.M) {
	defer forgetest.StopGitea()
	m.Run()
}

// prices returns a file of 40 lines, with others in the place of some.
func prices(changed map[int]string) string {
	var text strings.Builder
	for line := 1; line <= 40; line++ {
		if other, ok := changed[line]; ok {
			text.WriteString(other + "\n")
		} else {
			fmt.Fprintf(&text, "the price of item %d\n", line)
		}
	}
	return text.String()
}

// A user has a clone, in which the branch feature changes lines 10 and 30 of prices.txt, and a data folder.
type user struct {
	*gittest.Repo
	t         *testing.T
	variables map[string]string
}

func newUser(t *testing.T) *user {
	t.Parallel()
	u := &user{Repo: gittest.New(t), t: t, variables: map[string]string{"QUIRE_DATA": t.TempDir()}}
	u.Write("prices.txt", prices(nil))
	u.Commit("Start")
	u.Git("switch", "--quiet", "--create", "feature")
	u.Write("prices.txt", prices(map[int]string{10: "ten is rounded up", 30: "thirty is rounded down"}))
	u.Commit("Round")
	return u
}

func (u *user) run(ctx context.Context, stdout, stderr io.Writer, args ...string) int {
	stdin, err := os.Open(os.DevNull)
	if err != nil {
		return -1
	}
	defer stdin.Close()
	return cli.Run(ctx, &process.Env{
		Stdin: stdin, Stdout: stdout, Stderr: stderr, Dir: u.Dir, Version: "v1.2.3",
		StartEngine: func(process.EngineStart) (*driver.Driver, func()) { return enginetest.Default(), func() {} },
		Getenv:      func(name string) string { return u.variables[name] },
	}, args)
}

// fails runs a command that must fail with some words.
func (u *user) fails(want string, args ...string) {
	u.t.Helper()
	var said bytes.Buffer
	if status := u.run(
		u.t.Context(),
		io.Discard,
		&said,
		args...); status == 0 ||
		!strings.Contains(said.String(), want) {
		u.t.Errorf("quire %q: got status %d and %q, want a failure with %q", args, status, &said, want)
	}
}

// A served review is that of a command which runs until stop, or the end of the test.
type served struct {
	*servertest.Site
	Review string
	// stop and wait return the command's status and all that it wrote after its address.
	stop, wait func() (status int, output string)
}

func (u *user) serve(args ...string) *served {
	u.t.Helper()
	ctx, cancel := context.WithCancel(u.t.Context())
	stdout, writer := io.Pipe()
	var stderr bytes.Buffer
	ended := make(chan int, 1)
	go func() {
		ended <- u.run(ctx, writer, &stderr, append(args, "--json", "--no-open")...)
		writer.Close()
	}()
	var at struct{ Origin, Key, Review string }
	decoder := json.NewDecoder(stdout)
	if err := decoder.Decode(&at); err != nil {
		cancel()
		u.t.Fatalf("quire %q: status %d: %s", args, <-ended, &stderr)
	}
	s := &served{Site: &servertest.Site{T: u.t, Origin: at.Origin, Key: at.Key}, Review: at.Review}
	s.wait = sync.OnceValues(func() (int, string) {
		rest, _ := io.ReadAll(io.MultiReader(decoder.Buffered(), stdout))
		return <-ended, string(rest) + stderr.String()
	})
	s.stop = func() (int, string) {
		cancel()
		return s.wait()
	}
	u.t.Cleanup(func() { s.stop() })
	return s
}

// open runs quire pr, and waits until it has read the threads.
func (u *user) open(args ...string) *served {
	u.t.Helper()
	s := u.serve(append([]string{"pr"}, args...)...)
	if status := s.page("/pull"); strings.Contains(status, "could not") {
		u.t.Fatal(status)
	}
	return s
}

func (s *served) api(path string) string { return "/api/v1/reviews/" + s.Review + path }

func (s *served) page(path string) string {
	return html.UnescapeString(s.Get("/reviews/" + s.Review + path).Body)
}

func (s *served) refresh() { s.Submit("/reviews/" + s.Review + "/pull") }

// draft writes a comment with some fields of JSON beside its body.
func (s *served) draft(body, fields string) string {
	s.T.Helper()
	text := fmt.Sprintf(`{"body": %q, %s}`, body, fields)
	return servertest.JSON[model.Comment](s.Site, http.StatusCreated, http.MethodPost, s.api("/comments"), text).ID
}

func onLines(first, last int) string {
	return fmt.Sprintf(`"path": "prices.txt", "line": %d, "end_line": %d`, first, last)
}

func (s *served) replyTo(body string) string {
	s.T.Helper()
	for _, thread := range s.Threads(s.Review) {
		if thread.Comments[0].Body == body {
			return fmt.Sprintf(`"reply_to": %q`, thread.ID)
		}
	}
	s.T.Fatalf("no thread begins with %q", body)
	return ""
}

func (s *served) submit(verdict, body string, headers ...string) servertest.Reply {
	return s.Do(
		http.MethodPost,
		s.api("/submit"),
		fmt.Sprintf(`{"verdict": %q, "body": %q}`, verdict, body),
		headers...)
}

// expect requires the outcome of a reply, and some words in it.
func (s *served) expect(reply servertest.Reply, outcome string, words ...string) {
	s.T.Helper()
	if reply.Outcome() != outcome {
		s.T.Fatalf("got %d %s, want %s", reply.Status, reply.Body, outcome)
	}
	contains(s.T, reply.Body, words...)
}

// expectThreads compares the threads, each as its line and states, and its comments' states and bodies.
func (s *served) expectThreads(want ...string) {
	s.T.Helper()
	var got []string
	for _, thread := range s.Threads(s.Review) {
		text := "-"
		if thread.Place != nil && !thread.Outdated {
			text = fmt.Sprintf("%s %d-%d", thread.Place.Side, thread.Place.Line, thread.Place.EndLine)
		}
		if thread.Outdated {
			text = "outdated"
		}
		if thread.Resolved {
			text += " resolved"
		}
		for _, comment := range thread.Comments {
			text += fmt.Sprintf(" | %s: %s", comment.State, comment.Body)
		}
		got = append(got, text)
	}
	sameSet(s.T, got, want)
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%.3000s", part, text)
		}
	}
}

// sameSet ignores the order, since forges tell time in whole seconds.
func sameSet(t testing.TB, got, want []string) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
