package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/model"
)

// Send publishes a sealed capture. It does nothing to one that is not waiting in the spool.
func (r *Recorder) Send(ctx context.Context, id string) (Result, error) {
	return r.withRecord(ctx, id, func(rec *record) error {
		switch {
		case rec.Status == Blocked:
			return ErrBlocked
		case rec.Status != Spooled:
			return nil
		case rec.Destination != r.Publisher.Destination():
			return fmt.Errorf("this capture waits to go to %s, not to %s", rec.Destination, r.Publisher.Destination())
		}
		return r.send(ctx, rec)
	})
}

func (r *Recorder) send(ctx context.Context, rec *record) error {
	published, err := r.publishFile(ctx, rec)
	switch {
	case model.HasCode(err, model.CodeDeleted, model.CodePurged):
		rec.Status, err = Blocked, ErrBlocked
	case err != nil:
		return err
	default:
		rec.Status, rec.Review = Published, published
	}
	rec.Summary = ""
	if err := r.saveRecord(rec); err != nil {
		return err
	}
	_ = os.Remove(r.spoolPath(rec.ID)) // a sweep takes it otherwise
	r.sweepIfDue()
	return err
}

// publishFile lets a token's own room and agent replace those that nobody chose. Begin cannot wait to ask for them.
func (r *Recorder) publishFile(ctx context.Context, rec *record) (model.Published, error) {
	p := model.Publication{Room: rec.Room, Agent: rec.Agent, Repository: rec.Repository, Summary: rec.Summary}
	p.IdempotencyKey = "capture-" + rec.ID
	published, refusal := r.Publisher.PublishFile(ctx, p, r.spoolPath(rec.ID))
	if !model.HasCode(refusal, model.CodeForbidden) || !rec.AnyRoom && !rec.AnyAgent {
		return published, refusal
	}
	caller, err := r.Publisher.Caller(ctx)
	if err != nil {
		return published, err
	}
	if rec.AnyRoom {
		p.Room = cmp.Or(caller.Room, p.Room)
	}
	if rec.AnyAgent {
		p.Agent = cmp.Or(caller.Agent, p.Agent)
	}
	return r.Publisher.PublishFile(ctx, p, r.spoolPath(rec.ID))
}

// Pending returns the captures that wait in the spool for the publisher's destination, oldest first, and the
// number that wait for another.
func (r *Recorder) Pending() (pending []Result, elsewhere int, err error) {
	entries, err := os.ReadDir(r.path(spoolFolder, ""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	}
	var records []*record
	for _, entry := range entries {
		rec, err := r.loadRecord(strings.TrimSuffix(entry.Name(), ".quire"))
		switch {
		case err != nil || rec.Status != Spooled:
		case rec.Destination == r.Publisher.Destination():
			records = append(records, rec)
		default:
			elsewhere++
		}
	}
	slices.SortFunc(records, func(a, b *record) int { return a.SealedAt.Compare(b.SealedAt) })
	for _, rec := range records {
		pending = append(pending, rec.Result)
	}
	return pending, elsewhere, err
}

// SendPending sends all that waits in the spool, oldest first, and returns the state of each that it tried. One
// that the server refuses stays there and does not hold up the others.
func (r *Recorder) SendPending(ctx context.Context) ([]Result, error) { return r.sendPending(ctx, "") }

// sendPending stops before the capture with the id until.
func (r *Recorder) sendPending(ctx context.Context, until string) (results []Result, failures error) {
	pending, _, failures := r.Pending()
	for _, waiting := range pending {
		if waiting.ID == until {
			break
		}
		result, err := r.Send(ctx, waiting.ID)
		results = append(results, result)
		if err == nil || errors.Is(err, ErrBlocked) {
			continue
		}
		failures = errors.Join(failures, fmt.Errorf("capture %s: %w", waiting.ID, err))
		if _, refused := errors.AsType[*model.Error](err); !refused { // the server cannot be reached
			break
		}
	}
	return results, failures
}
