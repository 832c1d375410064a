package archive

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/table"
)

// ErrAnalysisDamaged is a diff.ErrCorrupt that affects nothing but the analysis.
var ErrAnalysisDamaged = corrupt("its analysis is damaged, but its diff can still be read")

// AnalysisTail is Tail for the analyses that package patterns makes, by the number of their patch.
func (a *Archive) AnalysisTail(analyses map[int][]byte) ([]byte, error) {
	// No reader waits for this as one does for packing, so it may take longer over fewer bytes.
	compressor, err := newCompressor(zstd.SpeedBetterCompression)
	if err != nil {
		return nil, err
	}
	return a.tail(func(w *Writer) error {
		for slot := range maxViews {
			if analysis, ok := analyses[slot]; ok {
				frames := table.NewBuilder(analysisFrames)
				for piece := range slices.Chunk(analysis, diff.FrameSize) {
					frames.Add(w.wrapped(compressor.Frame(nil, piece)))
				}
				frames.Finish(w.sectionsOf(slot))
			}
		}
		return nil
	})
}

// HasAnalysis reports whether the archive holds an analysis of a view, sound or not. It reads nothing.
func (a *Archive) HasAnalysis(name string) bool {
	view, err := a.Manifest.View(name)
	return err == nil && a.find(analysisFrames.Tag, view.Patch) != nil
}

// Analysis returns the analysis of a view, or diff.ErrNotFound. It is only a claim.
func (a *Archive) Analysis(name string) (*io.SectionReader, error) {
	view, err := a.Manifest.View(name)
	if err != nil {
		return nil, err
	}
	if !a.HasAnalysis(name) {
		return nil, fmt.Errorf("the analysis is %w", diff.ErrNotFound)
	}
	var size int64
	stored, err := a.openStream(analysisFrames, view.Patch)
	if err == nil {
		stored.cache = &frameCache{Capacity: cachedAnalysisFrames}
		size, err = stored.size()
	}
	switch {
	case errors.Is(err, diff.ErrCorrupt):
		return nil, ErrAnalysisDamaged
	case err != nil:
		return nil, err
	}
	return io.NewSectionReader(stored, 0, size), nil
}
