package hub

import (
	"context"
	"time"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

const (
	derivedLifetime = 7 * 24 * time.Hour
	// maxDerivations are made at once. Readers wait for their turn, and take nothing from those who publish.
	maxDerivations = 2
)

// derive returns a review that is made from others, which write does on first use. store.Derivation explains the
// name and the sources.
func (h *Hub) derive(
	ctx context.Context, name string, sources []model.StoredReview, write archiveWriter,
) (review model.StoredReview, err error) {
	derivation := store.Derivation{Name: name, Sources: sources}
	kept, err := h.store.Derived(ctx, derivation)
	if kept == nil && err == nil {
		if err := h.derivations.Acquire(ctx, 1); err != nil {
			return review, err
		}
		defer h.derivations.Release(1)
		kept, err = h.store.Derived(ctx, derivation) // another reader may have made it meanwhile
	}
	if err != nil {
		return review, err
	}
	if kept != nil {
		return *kept, nil
	}
	review, lease, err := h.storeArchive(ctx, model.Publication{}, write)
	if err != nil {
		return review, err
	}
	review, err = h.store.KeepDerived(ctx, derivation, review, lease, derivedLifetime)
	return review, h.releaseAfter(ctx, lease, err)
}
