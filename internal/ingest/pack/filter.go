package pack

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/search"
)

// MinFilteredBytes is the smallest patch that gets a search filter. A smaller one is scanned in a moment.
const MinFilteredBytes = 8 << 20

// TailToKeep is AnalysisTail of all views with their search filters, for an archive that will be read many times.
func TailToKeep(ctx context.Context, d *driver.Driver, source driver.Source) ([]byte, error) {
	tail, err := AnalysisTail(ctx, d, source, nil)
	if err != nil {
		return nil, err
	}
	return WithFilters(source, tail)
}

// WithFilters makes a tail from AnalysisTail longer by the search filter of each large patch.
func WithFilters(source driver.Source, tail []byte) ([]byte, error) {
	analysed := joinBytes(source, tail)
	a, err := archive.Open(analysed.Bytes, analysed.Size)
	if err != nil {
		return nil, driver.Classify(err)
	}
	filters := map[int][][]byte{}
	for _, view := range a.Manifest.Views {
		patch, err := a.Patch(view.Name)
		if err == nil && patch.Summary.Bytes >= MinFilteredBytes && filters[view.Patch] == nil {
			filters[view.Patch], err = search.MakeFilter(patch)
		}
		if err != nil {
			return nil, driver.Classify(err)
		}
	}
	if len(filters) == 0 {
		return tail, nil
	}
	rest, err := a.FilterTail(filters)
	return append(tail, rest...), driver.Classify(err)
}

// checkFilter derives the search filter of a view again, if the archive has one.
func checkFilter(a *archive.Archive, view string) error {
	claim, err := a.Filter(view)
	if errors.Is(err, diff.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	patch, err := a.Patch(view)
	if err != nil {
		return err
	}
	derived, err := search.MakeFilter(patch)
	for bucket, frames := range derived {
		if claimed, err := claim.Bucket(bucket); err != nil || !bytes.Equal(claimed, frames) {
			return fmt.Errorf("the search filter of the %s view %s", view, notDerived)
		}
	}
	return err
}
