package server_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/rangetest"
	"github.com/quire-review/quire/internal/testkit/servertest"
	"github.com/quire-review/quire/shared/archive"
)

// pushedRange publishes a branch, and returns the review's id.
func pushedRange(t *testing.T) (*servertest.Site, *rangetest.Branch, string) {
	t.Parallel()
	s, branch := servertest.Start(t, servertest.Options{}), rangetest.New(t)
	return s, branch, s.Publish(model.Publication{Room: "shop", Agent: "ci"}, branch.Pack())
}

func TestARangeIsReadOneCommitAtATime(t *testing.T) {
	s, branch, id := pushedRange(t)
	api := "/api/v1/reviews/" + id
	list := servertest.JSON[model.Commits](s, 200, "GET", api+"/commits", "")
	if list.Total != 3 || list.Commits[0].Message != "Spell <b>it</b> out\n\nThe reason.\n\nAnd its end." {
		t.Errorf("got %+v", list)
	}
	for _, commit := range branch.Commits {
		got, want := s.Get(api+"/patch?commit="+commit[:7]).Body, branch.Git("show", "--format=", commit)
		if strings.TrimSpace(got) != strings.TrimSpace(want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	first := "commit=" + branch.Commits[0]
	for query, want := range map[string]string{
		first: "200", "commit=": "400 bad_request", "commit=00000000": "404 not_found",
		first + "&since=" + id: "400 bad_request",
	} {
		if got := s.Get(api + "/files?" + query).Outcome(); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
	for _, page := range []string{"/reviews/" + id + "?", "/r/shop?tab=workspace&"} {
		all, one := s.Get(page).Body, s.Get(page+first).Body
		for _, want := range []string{"3 commits", "Spell &lt;b&gt;it", "And its end.", first} {
			if !strings.Contains(all, want) || strings.Contains(all, "gone.txt") {
				t.Errorf("%s lacks %q, or has a file of one commit", page, want)
			}
		}
		for _, want := range []string{"Commit 1 of 3", "gone.txt", "data-expandable", "commit=" + branch.Commits[1]} {
			if !strings.Contains(one, want) {
				t.Errorf("%s lacks %q", page+first, want)
			}
		}
	}
}

func TestACommentOnACommitReachesTheAgentAtTheLatestLines(t *testing.T) {
	s, branch, id := pushedRange(t)
	review, err := s.Hub.Review(t.Context(), model.Owner, id)
	s.Must(err)
	commit, err := s.Hub.Commit(t.Context(), review, branch.Commits[0])
	s.Must(err)
	api := "/api/v1/reviews/" + id
	servertest.JSON[any](s, 201, "POST", "/api/v1/reviews/"+commit.ID+"/comments",
		`{"path": "a.txt", "line": 20, "body": "online"}`)
	servertest.JSON[any](s, 201, "POST", api+"/comments", `{"path": "a.txt", "line": 1, "body": "on all"}`)

	place := &model.Place{Location: model.Location{View: "commit/" + branch.Commits[0], Path: "gone.txt", Line: 1}}
	saved, err := json.Marshal(carry.File{
		Version:  1,
		Review:   carry.Subject{ID: id},
		Comments: []carry.SavedComment{{ID: "1", Place: place, Body: "offline"}},
	})
	s.Must(err)
	servertest.JSON[any](s, 200, "POST", api+"/comments/import", string(saved))

	for review, want := range map[string]string{id: "22 1 outdated", commit.ID: "20 none 1"} {
		var got []string
		for _, thread := range s.Threads(review) {
			switch {
			case thread.Outdated:
				got = append(got, "outdated")
			case thread.Place == nil:
				got = append(got, "none")
			default:
				got = append(got, fmt.Sprint(thread.Place.Line))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("the threads stand at %q, want %q", got, want)
		}
	}
	prompt := s.Get("/api/v1/reviews/" + commit.ID + "/prompt").Body
	for _, want := range []string{"a.txt:22, side after (", "or removed, written on commit " + branch.Commits[0][:7]} {
		if !strings.Contains(prompt, want) {
			t.Errorf("the prompt lacks %q: %s", want, prompt)
		}
	}
	servertest.JSON[any](s, 200, "POST", api+"/feedback", "{}")
	remarks := servertest.JSON[model.Feedback](s, 200, "GET", "/api/v1/feedback?review="+id, "").Comments
	if got := remarks[0]; got.Line != 22 || got.Quote[0].Line != 22 || got.Commit != "" {
		t.Errorf("lines that moved: got %+v", got)
	}
	if got := remarks[2]; got.Line != 1 || got.Commit != branch.Commits[0] {
		t.Errorf("lines that are gone: got %+v", got)
	}
}

func TestAViewGetsItsCommitsLaterAndKeepsThemForAsLongAsItLasts(t *testing.T) {
	t.Parallel()
	var days atomic.Int64
	now := func() time.Time { return time.Now().AddDate(0, 0, int(days.Load())) }
	s, branch := servertest.Start(t, servertest.Options{Hub: hub.Config{Now: now}}), rangetest.New(t)
	native, packings := driver.New(driver.Native()), 0
	view := func() (api string) {
		in, options := branch.Open(), input.Options{Commits: input.ListedCommits}
		kept, err := s.Hub.KeepView(t.Context(), in.Series(), func(w io.Writer) (pack.Result, error) {
			return in.Pack(t.Context(), native, w, options)
		})
		s.Must(err)
		in.Close()
		count := func(ctx context.Context, list model.Commits) ([]archive.Extension, error) {
			packings++
			return in.CommitPacker(native, options)(ctx, list)
		}
		s.Hub.ExpectCommits(t.Context(), kept, hub.LateCommits{Pack: count})
		return "/api/v1/reviews/" + kept.ID
	}
	api := view()
	if page := s.Get(strings.TrimPrefix(api, "/api/v1")).Body; !strings.Contains(page, "3 commits") || packings > 0 {
		t.Errorf("the first page lacks the list, or waited for %d packings", packings)
	}
	download := []byte(s.Get(api + "/archive?analysis=1").Body)
	if inner, err := pack.CommitArchive(
		patchtest.Source(download),
		branch.Commits[2],
	); !bytes.Contains(
		inner,
		[]byte("QUIRE"),
	) {
		t.Errorf("the download lacks a commit: %v", err)
	}

	days.Store(6)
	if again := view(); again != api {
		t.Errorf("the same range became %s, after %s", again, api)
	}
	days.Store(12)
	_, err := s.Hub.Collect(t.Context())
	s.Must(err)
	if got := s.Get(
		api + "/files?commit=" + branch.Commits[0],
	).Body; !strings.Contains(got, "gone.txt") ||
		packings != 1 {
		t.Errorf("got %s after %d packings", got, packings)
	}

	branch.Git("commit", "--amend", "-m", "Reworded")
	list := servertest.JSON[model.Commits](s, 200, "GET", view()+"/commits", "")
	if got := s.Get(
		api + "/files?commit=" + list.Commits[2].ID,
	); got.Status != 200 ||
		list.Commits[2].Message != "Reworded" {
		t.Errorf("after a new message: got %s for %+v", got.Outcome(), list)
	}

	days.Store(30)
	_, err = s.Hub.Collect(t.Context())
	if left := s.CountBlobs(); err != nil || left > 0 {
		t.Errorf("%d blobs outlast the view: %v", left, err)
	}
}
