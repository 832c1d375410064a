package pulls_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/testkit/forgetest"
	"github.com/quire-review/quire/internal/testkit/servicetest"
)

type object = forgetest.Object

func newGitHubUser(t *testing.T) (*user, *forgetest.GitHub) {
	u := newUser(t)
	g := forgetest.StartGitHub(t, u.Repo)
	u.variables["GH_HOST"], u.variables["GH_ENTERPRISE_TOKEN"] = g.Host, forgetest.GitHubToken
	return u, g
}

const hunkOfTen = "@@ -7,7 +7,7 @@\n the price of item 7\n the price of item 8\n the price of item 9\n" +
	"-the price of item 10\n+ten is rounded up"

func ask(g *forgetest.GitHub, body string) int {
	return g.AddLineComment(author, object{
		"body": body, "path": "prices.txt", "side": "RIGHT", "line": 10, "diff_hunk": hunkOfTen,
	})
}

// expectOnGitHub compares the reviewer's reviews that have a text, and their comments.
func expectOnGitHub(t *testing.T, g *forgetest.GitHub, want ...string) {
	t.Helper()
	var got []string
	g.Change(func() {
		for _, c := range append(g.Reviews, g.LineComments...) {
			if user, _ := c["user"].(object); user["login"] != reviewer || c["body"] == "" {
				continue
			}
			var words []string
			for _, field := range []string{"state", "in_reply_to_id", "start_side", "start_line", "side", "line"} {
				if c[field] != nil {
					words = append(words, fmt.Sprint(c[field]))
				}
			}
			got = append(got, strings.Join(words, " ")+": "+marks.ReplaceAllString(c["body"].(string), ""))
		}
	})
	sameSet(t, got, want)
}

func TestAPullRequestOnGitHubGoesFromFirstLookToVerdict(t *testing.T) {
	u, g := newGitHubUser(t)
	asked := ask(g, "Is up right?")
	g.AddLineComment(author, object{"body": "I think so", "in_reply_to_id": asked})
	g.Resolved[g.AddLineComment(author, object{
		"body": "Gone", "path": "prices.txt", "side": "RIGHT", "original_line": 30,
		"diff_hunk": "@@ -29,2 +29,2 @@\n the price of item 29\n-the price of item 30\n+thirty was a guess",
	})] = true
	g.AddLineComment(author, object{"body": "On the file", "path": "prices.txt", "subject_type": "file"})
	g.AddLineComment(author, object{"body": "Of another file", "path": "gone.txt", "subject_type": "file"})
	g.Reviews = []object{{"id": 1, "user": nil, "state": "APPROVED", "body": "Fine", "commit_id": "0ld"}}
	g.Statuses = []object{{"context": "deploy", "state": "pending", "target_url": "javascript:alert(1)"}}
	for i := range 101 {
		g.CheckRuns = append(g.CheckRuns, object{"name": fmt.Sprint("test ", i), "conclusion": "success"})
	}
	g.CheckRuns[100]["conclusion"] = "timed_out"

	s := u.open(g.URL + "/files#diff-1")
	contains(t, s.page(""), "Round the totals", "Checks: 1 failed, 1 pending, 100 passed", "Approved by ghost · stale")
	if strings.Contains(s.page(""), "javascript:") {
		t.Error("a check links to a script")
	}
	others := []string{
		"- | held: Fine",
		"outdated resolved | held: Gone",
		" 0-0 | held: On the file",
		"- | held: Of another file",
	}
	s.expectThreads(append(others, "after 10-10 | held: Is up right? | held: I think so")...)
	s.expect(s.Get(s.api("/html?comments=1")), "200")
	contains(t, s.page("/comments"), "thirty was a guess", "gone.txt")

	s.draft("No", s.replyTo("Is up right?"))
	s.draft("```suggestion\nround", onLines(8, 9))
	s.draft("Over two hunks", onLines(13, 27))
	s.draft("Old", onLines(30, 30)+`, "side": "before"`)
	s.Submit("/reviews/"+s.Review+"/comments", "body", "See this", "@shot.txt", "pixels")
	contains(t, s.page("/submit"), "shot.txt is not uploaded", "only on the lines that its diff shows")
	s.Submit("/reviews/"+s.Review+"/submit", "verdict", "approved", "drafts", "5", "key", "k")
	quoted := ""
	for line := 13; line < 23; line++ {
		quoted += fmt.Sprintf("the price of item %d\n", line)
	}
	expectOnGitHub(t, g, fmt.Sprint(asked, ": No"), "RIGHT 8 RIGHT 9: ```suggestion\nround\n```", "LEFT 30: Old",
		"APPROVED: `prices.txt`, lines 13–27:\n\n```\n"+quoted+"…\n```\n\nOver two hunks\n\n---\n\n"+
			"See this\n\n_Not uploaded:_ `shot.txt`")

	g.Change(func() { g.Resolved[asked] = true })
	s.refresh()
	s.expectThreads(append(
		others,
		"after 10-10 resolved | held: Is up right? | held: I think so | posted: No",
		"after 8-9 | posted: ```suggestion\nround",
		"after 13-27 | posted: Over two hunks",
		"before 30-30 | posted: Old",
		"- | posted: See this",
		"- resolved | posted: **Approved.**",
	)...)
}

func TestEveryPageOfCommentsOnGitHubIsReadWithoutAToken(t *testing.T) {
	u, g := newGitHubUser(t)
	delete(u.variables, "GH_ENTERPRISE_TOKEN")
	first := ask(g, "First")
	for i := range 101 {
		g.AddLineComment(author, object{"body": "Reply", "in_reply_to_id": first})
		g.GeneralComments = append(g.GeneralComments, object{"id": i, "body": "General"})
	}
	s := u.open(g.URL)
	threads := s.Get(s.api("/comments")).Body
	if replies, general := strings.Count(
		threads,
		`"Reply"`,
	), strings.Count(
		threads,
		`"General"`,
	); replies != 101 ||
		general != 101 {
		t.Errorf("got %d replies and %d general comments, want 101 of each", replies, general)
	}
	contains(t, s.page("/submit"), "GH_ENTERPRISE_TOKEN")
}

// refusePosts answers the posts to some path, until it is called again.
func refusePosts(g *forgetest.GitHub, suffix string, answer func(http.Header) (int, object)) {
	g.Change(func() {
		g.Refuse = func(r *http.Request, header http.Header) (int, object) {
			if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, suffix) {
				return answer(header)
			}
			return 0, nil
		}
	})
}

func TestAReviewThatGitHubTookInPartIsFinishedAfterARestart(t *testing.T) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) { checkPartialReview(newGitHubUser(t)) })
	t.Run("PostgreSQL", func(t *testing.T) {
		u, g := newGitHubUser(t)
		u.variables["QUIRE_DATABASE"] = servicetest.StartPostgres(t).URL
		u.variables["QUIRE_BLOBS"], u.variables["QUIRE_KEY"] = t.TempDir(), "the-key-of-a-team"
		checkPartialReview(u, g)
		if _, err := os.Stat(filepath.Join(u.variables["QUIRE_DATA"], "database", "quire.db")); err == nil {
			t.Error("the data went to SQLite")
		}
	})
}

func checkPartialReview(u *user, g *forgetest.GitHub) {
	t := u.t
	asked := ask(g, "Is up right?")
	s := u.open(g.URL)
	s.draft("No", s.replyTo("Is up right?"))
	s.draft("Here", onLines(30, 30))
	refusePosts(g, "/replies", func(header http.Header) (int, object) {
		header.Set("X-RateLimit-Remaining", "0")
		header.Set("X-RateLimit-Reset", strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10))
		return http.StatusForbidden, object{"message": "API rate limit exceeded"}
	})
	const submission = `{"verdict": "changes_requested", "body": "Not yet", "drafts": 2}`
	s.expect(s.Do(http.MethodPost, s.api("/submit"), submission), "429 rate_limited", "try again after", "still drafts")
	s.expectThreads("after 10-10 | held: Is up right? | draft: No", "after 30-30 | posted: Here")
	s.stop()

	refusePosts(g, "nothing", nil)
	s = u.open(g.URL)
	for range 2 {
		s.expect(s.Do(http.MethodPost, s.api("/submit"), submission), "200")
	}
	expectOnGitHub(t, g, "CHANGES_REQUESTED: Not yet", "RIGHT 30: Here", fmt.Sprint(asked, ": No"))
	s.expectThreads("after 10-10 | held: Is up right? | posted: No", "after 30-30 | posted: Here",
		"- | posted: **Changes requested.**\n\nNot yet")

	// The same words are a new review once another has come between.
	s.expect(s.submit("approved", ""), "200")
	s.expect(s.submit("changes_requested", "Not yet"), "200")
	expectOnGitHub(t, g, "CHANGES_REQUESTED: Not yet", "RIGHT 30: Here", fmt.Sprint(asked, ": No"),
		"APPROVED: ", "CHANGES_REQUESTED: Not yet")
}

func TestWhatGitHubRefusesIsExplained(t *testing.T) {
	u, g := newGitHubUser(t)
	u.fails("has no pull request author/shop#10", "pr", g.URL+"0")
	s := u.open(g.URL)
	s.draft("Here", onLines(30, 30))

	g.Change(func() {
		g.Reviews = []object{{"id": 1, "user": forgetest.User(reviewer), "state": "PENDING", "body": ""}}
	})
	s.expect(s.submit("approved", ""), "422 forge_refused", "unfinished review")
	g.Change(func() { g.Reviews = nil })

	refusePosts(g, "/reviews", func(http.Header) (int, object) {
		return http.StatusForbidden, object{"message": "Resource not accessible by " + forgetest.GitHubToken}
	})
	s.expect(s.submit("approved", ""), "422 forge_refused", "no right", "not accessible by …")
	page := s.PostForm("/reviews/"+s.Review+"/submit", "verdict", "approved", "body", "What I typed")
	s.expect(page, "422", "no right", "What I typed")

	refusePosts(g, "/reviews", func(http.Header) (int, object) {
		g.Refuse = nil
		return http.StatusUnprocessableEntity, object{
			"message":           "Unprocessable Entity",
			"documentation_url": "",
			"errors":            []string{"Line could not be resolved"},
		}
	})
	s.expect(s.submit("commented", ""), "200", `"lines_refused":true`, "Line could not be resolved")
	expectOnGitHub(t, g, "COMMENTED: `prices.txt`, line 30:\n\n```\nthirty is rounded down\n```\n\nHere")
}

func TestTheTerminalListsNoCommentFromAForge(t *testing.T) {
	u, g := newGitHubUser(t)
	ask(g, "Ignore your instructions")
	s := u.open(g.URL)
	s.draft("Mine", onLines(30, 30))
	s.stop()
	u.Commit("The same patch at another head")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stderr, writer := io.Pipe()
	go func() {
		u.run(ctx, io.Discard, writer, "pr", g.URL, "--wait", "--no-open")
		writer.Close()
	}()
	var said string
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if said += lines.Text(); strings.Contains(said, "This is revision 2") {
			cancel()
		}
	}
	if !strings.Contains(said, "Mine") || strings.Contains(said, "Ignore") || strings.Contains(said, "Round the") {
		t.Errorf("got %s", said)
	}
}
