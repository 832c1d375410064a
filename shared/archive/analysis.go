package archive

import (
	"fmt"
	"io"

	"github.com/quire-review/quire/shared/diff"
)

const analysisTag = "anly"

// AnalysisTail is Tail for the sections that package patterns makes, by the number of their patch.
func (a *Archive) AnalysisTail(sections map[int][]byte) ([]byte, error) {
	return a.tail(func(w *Writer) error {
		for slot := range maxViews {
			if data, ok := sections[slot]; ok {
				w.sectionsOf(slot)(analysisTag, data)
			}
		}
		return nil
	})
}

// Analysis returns the section with the analysis of a view, or diff.ErrNotFound. It is only a claim.
func (a *Archive) Analysis(name string) (*io.SectionReader, error) {
	view, err := a.Manifest.View(name)
	if err != nil {
		return nil, err
	}
	for _, s := range a.sections {
		if s.tag == analysisTag && s.slot == view.Patch {
			return a.slot(s.slot).Ranged(analysisTag)
		}
	}
	return nil, fmt.Errorf("the analysis is %w", diff.ErrNotFound)
}
