package archive

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/table"
	"github.com/quire-review/quire/shared/internal/wire"
)

const bucketsPerRecord = 32

var filterTable = &table.Layout[[]byte]{
	Tag: "gram", PerBlock: 1,
	Keys: func(*[]byte) table.Keys { return table.Keys{} },
	Code: func(buckets, _ *[]byte, c *wire.Codec) { c.Bytes(buckets) },
}

// FilterTail is Tail for the filters that package search makes, by the number of their patch.
func (a *Archive) FilterTail(filters map[int][][]byte) ([]byte, error) {
	return a.tail(func(w *Writer) error {
		for slot := range maxViews {
			if filter, ok := filters[slot]; ok {
				records := table.NewBuilder(filterTable)
				for buckets := range slices.Chunk(filter, bucketsPerRecord) {
					records.Add(bytes.Join(buckets, nil))
				}
				records.Finish(w.sectionsOf(slot))
			}
		}
		return nil
	})
}

// A Filter is the stored search filter of a patch. It is only a claim.
type Filter struct{ records *table.Table[[]byte] }

// Filter returns the search filter of a view, or diff.ErrNotFound. Only one that was written after the view's analysis
// counts, so that whoever analyses a stranger's archive leaves none of the stranger's in force.
func (a *Archive) Filter(name string) (Filter, error) {
	view, err := a.Manifest.View(name)
	if err != nil {
		return Filter{}, err
	}
	filter, analysis := a.find(filterTable.Tag, view.Patch), a.find(analysisFrames.Tag, view.Patch)
	if filter == nil || analysis == nil || filter.offset < analysis.offset {
		return Filter{}, fmt.Errorf("the search filter is %w", diff.ErrNotFound)
	}
	records, err := a.filters.of(a, filterTable, name)
	return Filter{records}, err
}

// Bucket returns the frames of a bucket, which the caller must not change.
func (f Filter) Bucket(n int) ([]byte, error) {
	buckets, err := f.records.At(n / bucketsPerRecord)
	if err != nil {
		return nil, err
	}
	width := len(*buckets) / bucketsPerRecord
	return (*buckets)[n%bucketsPerRecord*width:][:width], nil
}
