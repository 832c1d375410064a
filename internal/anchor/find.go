package anchor

import (
	"context"

	"github.com/quire-review/quire/internal/driver"
)

// Find places anchors in one view of a review.
func Find(ctx context.Context, review *driver.Review, view string, anchors []Anchor) ([]Result, error) {
	description, err := review.Describe(ctx)
	if err != nil {
		return nil, err
	}
	found, err := description.View(view)
	results := make([]Result, len(anchors))
	for i := range anchors {
		results[i], _ = anchors[i].Known(review.Key(), found.Name)
	}
	return results, err
}
