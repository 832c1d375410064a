package anchor_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/agent/capture"
	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

func open(packed []byte) *driver.Review {
	return driver.New(driver.Native()).Open(patchtest.Source(packed))
}

func openPatch(t *testing.T, patch string) *driver.Review {
	t.Helper()
	return open(patchtest.Pack(t, []byte(patch)))
}

// A rig captures turns in a real repository, and is their destination.
type rig struct {
	*gittest.Repo
	t        *testing.T
	recorder *capture.Recorder
	latest   []byte
}

// files maps paths to contents; an empty one is removed.
type files map[string]string

func newRig(t *testing.T, base files) *rig {
	r := &rig{Repo: gittest.New(t), t: t}
	r.recorder = &capture.Recorder{Folder: t.TempDir(), Publisher: r}
	r.write(base)
	r.Commit("base")
	return r
}

func (r *rig) Destination() string { return "test" }

func (r *rig) Caller(context.Context) (model.Caller, error) { return model.Owner, nil }

func (r *rig) PublishFile(_ context.Context, p model.Publication, path string) (_ model.Published, err error) {
	r.latest, err = os.ReadFile(path)
	return model.Published{ID: p.IdempotencyKey}, err
}

func (r *rig) write(changes files) {
	for path, content := range changes {
		if content == "" {
			r.Must(os.Remove(r.Path(path)))
		} else {
			r.Write(path, content)
		}
	}
}

func (r *rig) turn(changes files) *driver.Review {
	r.t.Helper()
	begun, err := r.recorder.Begin(r.t.Context(), capture.Start{Agent: "agent", Dir: r.Dir})
	r.Must(err)
	r.write(changes)
	_, err = r.recorder.Publish(r.t.Context(), begun.ID, capture.Finish{})
	r.Must(err)
	return open(r.latest)
}

// take returns an anchor as it comes back from the database.
func take(t *testing.T, review *driver.Review, at model.Location) (stored anchor.Anchor) {
	t.Helper()
	taken, _, err := anchor.Take(t.Context(), review, at)
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(taken)
	if err == nil {
		err = json.Unmarshal(encoded, &stored)
	}
	if err != nil {
		t.Fatal(err)
	}
	return stored
}

// find also checks that the rows of each place are those of its lines.
func find(t *testing.T, review *driver.Review, view string, anchors ...anchor.Anchor) []anchor.Result {
	t.Helper()
	results, err := anchor.Find(t.Context(), review, view, anchors)
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range results {
		if p := result.Place; p != nil && p.Line > 0 && !p.Outside {
			checkRow(t, review, p, p.Offset, p.Line)
			checkRow(t, review, p, p.EndOffset, p.EndLine)
		}
	}
	return results
}

func checkRow(t *testing.T, review *driver.Review, p *model.Place, offset, line int64) {
	t.Helper()
	rows, err := review.Rows(t.Context(), driver.Position{View: p.View, File: *p.File, Offset: offset}, 1, "")
	if err != nil || rows.File.Path != p.Path ||
		!strings.Contains(rows.HTML, fmt.Sprintf(`data-%s="%d"`, p.Side, line)) {
		t.Errorf("row %d is not line %d of %s: %s %v", offset, line, p.Path, rows.HTML, err)
	}
}

// told writes a result as "outdated path side first-last outside", without the parts that it lacks.
func told(r anchor.Result) string {
	var words []string
	if r.Outdated {
		words = append(words, "outdated")
	}
	if p := r.Place; p != nil {
		if words = append(words, p.Path); p.Line > 0 {
			words = append(words, fmt.Sprintf("%s %d-%d", p.Side, p.Line, p.EndLine))
		}
		if p.Outside {
			words = append(words, "outside")
		}
	}
	return strings.Join(words, " ")
}

// numbered returns distinct lines.
func numbered(first, last int) string {
	var text strings.Builder
	for i := first; i <= last; i++ {
		fmt.Fprintf(&text, "step number %d of the plan\n", i)
	}
	return text.String()
}
