package hub

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
)

// viewLifetime is how long quire view keeps a review after it was last opened, unless someone marks it.
const viewLifetime = 7 * 24 * time.Hour

const maxListedSeries = 50

// ViewWriter writes an archive, and returns what identifies its change.
type ViewWriter func(io.Writer) (pack.Result, error)

// KeepView stores an archive for quire view, as the latest revision of a series. If its change is kept already with
// more beside the patch, it stays so.
func (h *Hub) KeepView(ctx context.Context, series model.Series, write ViewWriter) (model.StoredReview, error) {
	return h.keepView(ctx, series, write, false)
}

// KeepBareView is KeepView for an archive that is poor on purpose. It never gives a richer one, whose downloads would
// hold what the user left out, but makes another review beside that.
func (h *Hub) KeepBareView(ctx context.Context, series model.Series, write ViewWriter) (model.StoredReview, error) {
	return h.keepView(ctx, series, write, true)
}

func (h *Hub) keepView(
	ctx context.Context, series model.Series, write ViewWriter, bare bool,
) (model.StoredReview, error) {
	review, lease, err := h.storeArchive(ctx, model.Publication{}, func(draft *blob.Draft) (pack.Result, error) {
		result, err := write(draft)
		return pack.Result{Digest: cmp.Or(result.Digest, draft.Key())}, err
	})
	if err != nil {
		return review, err
	}
	review.Series = series.Key
	if series.Version != "" {
		review.Fingerprint = model.Hash(review.Fingerprint + "\x00" + series.Key + "\x00" + series.Version)
	}
	if view := review.Workspace(); series.Key != "" && view.Files == 0 {
		// Every clean checkout has the same patch, and an approval of one must not stand for the next.
		review.Fingerprint = model.Hash(review.Fingerprint + "\x00" + view.BaseRevision)
	}
	if review.Series, err = h.seriesOf(ctx, review, series); err != nil {
		return review, h.releaseAfter(ctx, lease, err)
	}
	replaces, richer, err := h.blobToReplace(ctx, review)
	if richer && bare {
		review.Fingerprint = model.Hash(review.Fingerprint + "\x00bare")
		replaces, _, err = h.blobToReplace(ctx, review)
	}
	if err == nil {
		review, err = h.store.KeepView(ctx, review, replaces, lease, viewLifetime)
	}
	return review, h.releaseAfter(ctx, lease, err)
}

// seriesOf leaves a change with the branch that it was reviewed on, as long as that still has its commits.
func (h *Hub) seriesOf(ctx context.Context, view model.StoredReview, series model.Series) (string, error) {
	if len(series.Sharers) == 0 {
		return series.Key, nil
	}
	earlier, err := h.store.KeptView(ctx, view)
	if earlier != nil && slices.Contains(series.Sharers, earlier.Series) {
		return earlier.Series, nil
	}
	return series.Key, err
}

// SeriesWithOpenThreads returns the last maxListedSeries that were commented on, with their verdicts.
func (h *Hub) SeriesWithOpenThreads(ctx context.Context, caller model.Caller) ([]model.OpenSeries, error) {
	open, err := h.store.OpenSeries(ctx, caller, maxListedSeries)
	for i := range open {
		if err := h.AddVerdicts(ctx, caller, &open[i].Latest); err != nil {
			return nil, err
		}
	}
	return open, err
}

// blobToReplace returns the archive that is kept of a view's change, unless that is richer than the view's own.
func (h *Hub) blobToReplace(ctx context.Context, view model.StoredReview) (key string, richer bool, err error) {
	earlier, err := h.store.KeptView(ctx, view)
	if earlier == nil || earlier.Blob == view.Blob {
		return "", false, err
	}
	kept, err := h.extrasOf(ctx, *earlier)
	if errors.Is(err, model.ErrUnavailable) {
		return "", false, err
	}
	if err != nil { // it is purged or damaged
		return earlier.Blob, false, nil
	}
	view.Status = model.StatusReady
	offered, err := h.extrasOf(ctx, view)
	if err != nil || offered.poorerThan(kept) {
		return "", err == nil, err
	}
	return earlier.Blob, false, nil
}

// extras counts what an archive holds beside its patches.
type extras struct {
	contents, sizes, attributes, extensions int
	// facts are such as a commit's message and the branch.
	facts int
}

// poorerThan weighs contents first, since comments can stand on their lines.
func (e extras) poorerThan(other extras) bool {
	byWeight := func(e extras) []int { return []int{e.contents, e.sizes, e.attributes, e.extensions, e.facts} }
	return slices.Compare(byWeight(e), byWeight(other)) < 0
}

func (h *Hub) extrasOf(ctx context.Context, review model.StoredReview) (found extras, err error) {
	source, closer, err := h.Source(ctx, review)
	if err != nil {
		return found, err
	}
	defer closer.Close()
	err = driver.Recovering(func() error {
		opened, err := archive.Open(source.Bytes, source.Size)
		if err != nil {
			return err
		}
		found.extensions = countExtensions(opened)
		found.addFacts(review.Summary, review.Repository)
		for _, view := range review.Views {
			found.addFacts(view.Branch, view.BaseRevision)
			if err := found.addFiles(opened, view); err != nil {
				return err
			}
		}
		return nil
	})
	return found, err
}

func (e *extras) addFacts(facts ...string) {
	for _, fact := range facts {
		if fact != "" {
			e.facts++
		}
	}
}

func (e *extras) addFiles(opened *archive.Archive, view model.ViewTotals) error {
	for file := range view.Files {
		before, after, err := opened.ContentInfo(view.Name, file)
		if err != nil {
			return err
		}
		for _, side := range []*archive.ContentInfo{before, after} {
			if side != nil && side.Stored {
				e.contents++
			} else if side != nil {
				e.sizes++
			}
		}
		attribute, err := opened.Attribute(view.Name, file)
		if err != nil {
			return err
		}
		if attribute != "" {
			e.attributes++
		}
	}
	return nil
}
