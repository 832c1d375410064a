package hub

import (
	"context"

	"github.com/quire-review/quire/internal/model"
)

// AddVerdicts fills in the verdicts that stood at a turn or a revision.
func (h *Hub) AddVerdicts(ctx context.Context, caller model.Caller, turn *model.Review) (err error) {
	if !turn.IsDerived() {
		turn.Verdicts, err = h.store.Verdicts(ctx, caller.Person(), *turn)
	}
	return err
}

// isStale reports whether the code has changed since the turn or revision with an id.
func (h *Hub) isStale(ctx context.Context, id string) (bool, error) {
	turn, err := h.store.Review(ctx, model.Owner, id)
	if err != nil {
		return false, err
	}
	latest, err := h.store.Latest(ctx, turn.Scope())
	return latest.Fingerprint != turn.Fingerprint, err
}
