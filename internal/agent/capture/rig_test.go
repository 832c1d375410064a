package capture_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/agent/capture"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
)

// outbox is a destination that keeps what it is sent, or refuses it.
type outbox struct {
	name     string
	refusal  error
	sent     []model.Publication
	archives map[string][]byte
}

func (o *outbox) Destination() string { return o.name }

func (o *outbox) Caller(context.Context) (model.Caller, error) { return model.Owner, nil }

func (o *outbox) PublishFile(ctx context.Context, p model.Publication, path string) (model.Published, error) {
	packed, err := os.ReadFile(path)
	if err = errors.Join(err, o.refusal); err == nil {
		err = pack.Verify(ctx, driver.New(driver.Native()), patchtest.Source(packed))
	}
	if err != nil {
		return model.Published{}, err
	}
	o.sent, o.archives[p.IdempotencyKey] = append(o.sent, p), packed
	return model.Published{ID: p.IdempotencyKey}, nil
}

// A rig captures turns in one repository.
type rig struct {
	*gittest.Repo
	t        *testing.T
	recorder *capture.Recorder
	outbox   *outbox
}

func newRig(t *testing.T, repo *gittest.Repo) *rig {
	out := &outbox{name: "test", archives: map[string][]byte{}}
	return &rig{repo, t, &capture.Recorder{Folder: t.TempDir(), Publisher: out}, out}
}

func (r *rig) begin(agent string) capture.Capture {
	r.t.Helper()
	begun, err := r.recorder.Begin(r.t.Context(), capture.Start{Agent: agent, Dir: r.Dir})
	r.Must(err)
	return begun
}

// A review is a published turn.
type review struct {
	capture.Result
	*archive.Archive
	t *testing.T
}

func (r *rig) publish(id string, finish capture.Finish) review {
	r.t.Helper()
	result, err := r.recorder.Publish(r.t.Context(), id, finish)
	r.Must(err)
	packed := r.outbox.archives[result.Review.ID]
	opened, err := archive.Open(bytes.NewReader(packed), int64(len(packed)))
	r.Must(err)
	return review{result, opened, r.t}
}

// turn captures what edit does.
func (r *rig) turn(edit func()) review {
	r.t.Helper()
	begun := r.begin("ada")
	edit()
	return r.publish(begun.ID, capture.Finish{})
}

func (r review) patch(view string) string {
	r.t.Helper()
	var text strings.Builder
	if err := r.WritePatch(&text, view); err != nil {
		r.t.Fatal(err)
	}
	return text.String()
}

// paths lists a view's files. One that is listed without its change has "?" before its path.
func (r review) paths(view string) string {
	r.t.Helper()
	patch, err := r.Patch(view)
	if err != nil {
		r.t.Fatal(err)
	}
	var paths []string
	for i := range patch.Summary.Files {
		file, err := patch.File(i)
		if err != nil {
			r.t.Fatal(err)
		}
		if file.Omitted != "" {
			file.Path = "?" + file.Path
		}
		paths = append(paths, file.Path)
	}
	return strings.Join(paths, " ")
}

func (r review) expect(contribution, workspace string) {
	r.t.Helper()
	if got := r.paths(archive.Contribution); got != contribution {
		r.t.Errorf("the contribution has %q, want %q", got, contribution)
	}
	if got := r.paths(archive.Workspace); got != workspace {
		r.t.Errorf("the workspace has %q, want %q", got, workspace)
	}
}
