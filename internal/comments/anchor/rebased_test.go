package anchor_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
)

// uncommitted returns the working tree as a review with one view.
func (r *rig) uncommitted(changes files, paths ...string) *driver.Review {
	r.write(changes)
	in, err := input.Open(r.t.Context(), input.Request{Dir: r.Dir, Base: "HEAD", Paths: paths})
	r.Must(err)
	defer in.Close()
	var packed bytes.Buffer
	_, err = in.Pack(r.t.Context(), driver.New(driver.Native()), &packed, input.Options{})
	r.Must(err)
	return open(packed.Bytes())
}

func checkPlaces(t *testing.T, name string, review *driver.Review, anchors []anchor.Anchor, want string) {
	t.Helper()
	var got []string
	for _, result := range find(t, review, "", anchors...) {
		got = append(got, told(result))
	}
	if strings.Join(got, "; ") != want {
		t.Errorf("%s: got %q, want %q", name, strings.Join(got, "; "), want)
	}
}

func TestThreadsFollowAFileThatTheBaseRenamed(t *testing.T) {
	t.Parallel()
	original := numbered(1, 40)
	edited := strings.Replace(original, "number 20 ", "number twenty ", 1)
	r := newRig(t, files{"plan": original, "twin": original})
	seen := r.uncommitted(files{"plan": edited, "twin": edited})
	var anchors, old []anchor.Anchor
	for _, at := range []model.Location{{Line: 20}, {Line: 19}, {Line: 20, Side: model.SideBefore}, {}} {
		at.Path = "plan"
		a := take(t, seen, at)
		anchors = append(anchors, a)
		a.TakenOn, a.Others, a.Base = "", nil, "" // as the first release stored it
		if at.Line > 0 {
			a.Sample.Keys = nil
		}
		old = append(old, a)
	}
	r.write(files{"twin": original})
	r.Commit("only one of them")
	checkPlaces(t, "lookalikes", r.uncommitted(files{"twin": edited, "copy": edited}), anchors, "; ; ; ")

	r.write(files{"plan": "", "copy": "", "twin": original, "docs/steps": "intro\n" + original})
	r.Commit("rename")
	rebased := r.uncommitted(files{"docs/steps": "intro\n" + edited})
	const followed = "docs/steps after 21-21; docs/steps after 20-20; docs/steps before 21-21; docs/steps"
	checkPlaces(t, "renamed", rebased, anchors, followed)
	checkPlaces(t, "old anchors", rebased, old, followed)
	rewritten := r.uncommitted(files{"docs/steps": "intro\n" + strings.Replace(edited, "twenty", "XX", 1)})
	checkPlaces(t, "renamed and rewritten", rewritten, anchors[:1], "outdated docs/steps after 21-21")
}

func TestARevisionWithOneViewIsAWholeWorkspace(t *testing.T) {
	t.Parallel()
	r := newRig(t, files{"plan": numbered(1, 9), "other": "1\n"})
	seen := r.uncommitted(files{"plan": numbered(1, 10), "other": "2\n"})
	anchors := []anchor.Anchor{take(t, seen, model.Location{Path: "plan", Line: 10})}
	checkPlaces(t, "left out", r.uncommitted(nil, "other"), anchors, "")
	checkPlaces(t, "reverted", r.uncommitted(files{"plan": numbered(1, 9)}), anchors, "outdated")
}
