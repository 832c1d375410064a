package server_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// countingRows counts the requests for rows that reach its engines, and refuses them while it is broken.
type countingRows struct {
	driver.Runner
	asked  atomic.Int64
	broken atomic.Bool
}

func (c *countingRows) Run(ctx context.Context, work func(driver.Call) error) error {
	return c.Runner.Run(ctx, func(call driver.Call) error {
		return work(func(request, payload []byte) ([]byte, error) {
			if strings.HasPrefix(string(request), "rows\x00") {
				c.asked.Add(1)
				if c.broken.Load() {
					return []byte(`E{"code":"corrupt","message":"a passing fault"}`), nil
				}
			}
			return call(request, payload)
		})
	})
}

func startCountingRows(t *testing.T) (*countingRows, desk) {
	engines := &countingRows{Runner: driver.Native()}
	s := servertest.Start(t, servertest.Options{Hub: hub.Config{Driver: driver.New(engines)}})
	patch := patchtest.AddedLines("a.txt", strings.Split(patchtest.Counted(600, "line"), "\n")...)
	return engines, deskAt(s, s.Publish(model.Publication{Room: homeRoom}, []byte(patch)))
}

func TestAPageFromTheCacheStillFollowsItsReaderAndItsComments(t *testing.T) {
	t.Parallel()
	engines, owner := startCountingRows(t)
	guest, address := owner.as(model.RoleRead, ""), "/reviews/"+owner.review+"?file=0&offset=2"
	const remark, deleteLink = "a remark that came later", "/delete"
	check := func(d desk, text string, want bool) {
		t.Helper()
		if got := strings.Contains(d.Get(address).Body, text); got != want {
			t.Errorf("the page holds %q: got %v, want %v", text, got, want)
		}
	}
	check(owner, deleteLink, true)
	drawn := engines.asked.Load()
	check(guest, deleteLink, false)

	comment := servertest.JSON[model.Comment](owner.Site, 201, "POST", owner.url("/comments"),
		`{"path":"a.txt","side":"after","line":5,"body":"`+remark+`"}`)
	check(owner, remark, true)
	check(guest, remark, false) // it has not been sent
	owner.Do("DELETE", "/api/v1/comments/"+comment.ID, "")
	check(owner, remark, false)
	if again := engines.asked.Load() - drawn; drawn == 0 || again != 0 {
		t.Errorf("rows were asked for %d times at first, and then %d times", drawn, again)
	}

	owner.Do("POST", owner.url("/purge"), "")
	check(guest, "<code>", false)
}

func TestEachLayoutAndPlaceHasItsOwnCachedPage(t *testing.T) {
	t.Parallel()
	_, d := startCountingRows(t)
	address := "/reviews/" + d.review + "?file=0"
	for range 2 {
		if !strings.Contains(d.Get(address, "Cookie", "quire_layout=split").Body, `class="pair"`) ||
			strings.Contains(d.Get(address).Body, `class="pair"`) {
			t.Error("a page has the layout of another reader")
		}
		if strings.Count(d.Get(address+"&offset=3&to=5").Body, " data-linked") != 3 ||
			strings.Count(d.Get(address+"&offset=3").Body, " data-linked") != 1 {
			t.Error("a page marks the rows of another link")
		}
	}
}

func TestAPageThatCouldNotBeReadIsNotKept(t *testing.T) {
	t.Parallel()
	engines, d := startCountingRows(t)
	for _, broken := range []bool{true, false} {
		engines.broken.Store(broken)
		if got := strings.Contains(d.Get("/reviews/"+d.review).Body, "a passing fault"); got != broken {
			t.Errorf("the page names the fault: got %v, want %v", got, broken)
		}
	}
}
