package pack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/sides"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/patterns"
)

// Analyse returns an archive with a fresh analysis and explanation of the named views, or of all, in place of any that
// it claims.
func Analyse(
	ctx context.Context, d *driver.Driver, source driver.Source, progress driver.Progress, views ...string,
) (driver.Source, error) {
	tail, err := AnalysisTail(ctx, d, source, progress, views...)
	return joinBytes(source, tail), err
}

// AnalyseOnly is Analyse of one view without the explanation. The result is to be read at once, and not to be kept.
func AnalyseOnly(
	ctx context.Context, d *driver.Driver, source driver.Source, progress driver.Progress, name string,
) (none driver.Source, err error) {
	opened, err := archive.Open(source.Bytes, source.Size)
	if err != nil {
		return none, driver.Classify(err)
	}
	view, err := opened.Manifest.View(name)
	if err != nil {
		return none, driver.Classify(err)
	}
	section, err := d.Open(source).Analyse(ctx, name, driver.Watch{Progress: progress})
	if err != nil {
		return none, err
	}
	tail, err := opened.AnalysisTail(map[int][]byte{view.Patch: section})
	return joinBytes(source, tail), driver.Classify(err)
}

// AnalysisTail analyses and explains the named views, or all if none is named. It returns the bytes that, written after
// the archive's own, make it an analysed archive. Progress starts again for each patch.
func AnalysisTail(
	ctx context.Context, d *driver.Driver, source driver.Source, progress driver.Progress, views ...string,
) ([]byte, error) {
	opened, err := archive.Open(source.Bytes, source.Size)
	if err != nil {
		return nil, driver.Classify(err)
	}
	if len(views) == 0 {
		for _, view := range opened.Manifest.Views {
			views = append(views, view.Name)
		}
	}
	sections := map[int][]byte{}
	var explanations []archive.Extension
	for _, name := range views {
		view, err := sides.Open(opened, name)
		if err != nil {
			return nil, driver.Classify(err)
		}
		if sections[view.Info.Patch] != nil {
			continue
		}
		derived, err := explain.Derive(ctx, d.Open(source), view, progress)
		if err != nil {
			return nil, driver.Classify(err)
		}
		sections[view.Info.Patch] = derived.Analysis
		explanations = append(explanations, derived.Parts...)
	}
	tail, err := opened.AnalysisTail(sections)
	if err != nil {
		return nil, driver.Classify(err)
	}
	rest, err := extensionTail(joinBytes(source, tail), explanations)
	return append(tail, rest...), err
}

const notDerived = "is not the one that its patch gives: it is damaged or forged; " +
	"quire pack --patterns writes the archive with a true one"

// CheckAnalysis derives again each analysis and search filter that an archive holds. It returns the views whose analysis
// it cannot check, because that was made by the rules of another release.
func CheckAnalysis(ctx context.Context, d *driver.Driver, source driver.Source) (unchecked []string, err error) {
	a, err := archive.Open(source.Bytes, source.Size)
	if err != nil {
		return nil, driver.Classify(err)
	}
	for i, view := range a.Manifest.Views {
		if view.Patch < i || !a.HasAnalysis(view.Name) {
			continue
		}
		if err := checkFilter(a, view.Name); err != nil {
			return nil, driver.Classify(err)
		}
		claim, current, err := claimOf(a, view.Name)
		if err != nil {
			return nil, driver.Classify(err)
		}
		if !current {
			unchecked = append(unchecked, view.Name)
			continue
		}
		same, err := derivesAlike(ctx, d.Open(source), a, view.Name, claim)
		if err != nil {
			return nil, driver.Classify(err)
		}
		if !same {
			return nil, fmt.Errorf("the analysis of the %s view %s", view.Name, notDerived)
		}
	}
	return unchecked, nil
}

// derivesAlike reports whether a view gives the analysis that is claimed, and each part of the stored explanation.
func derivesAlike(
	ctx context.Context, reader *driver.Review, a *archive.Archive, name string, claim io.Reader,
) (bool, error) {
	view, err := sides.Open(a, name)
	if err != nil {
		return false, err
	}
	derived, err := explain.Derive(ctx, reader, view, nil)
	if err != nil {
		return false, err
	}
	claimed, err := io.ReadAll(io.LimitReader(claim, int64(len(derived.Analysis))+1))
	if err != nil || !bytes.Equal(claimed, derived.Analysis) {
		return false, err
	}
	for _, part := range derived.Parts {
		stored, err := a.Extension(part.Name)
		if errors.Is(err, diff.ErrNotFound) {
			return false, nil
		}
		if err != nil || !bytes.Equal(stored, part.Data) {
			return false, err
		}
	}
	return true, nil
}

// AnalysisRules returns the number of the rules that made an archive's analyses, which are made together. An archive
// without any has nothing to make again, and gives this release's.
func AnalysisRules(source driver.Source) (int64, error) {
	a, err := archive.Open(source.Bytes, source.Size)
	if err != nil {
		return 0, err
	}
	for _, view := range a.Manifest.Views {
		if !a.HasAnalysis(view.Name) {
			continue
		}
		section, err := a.Analysis(view.Name)
		if err != nil {
			return 0, err
		}
		return patterns.RulesOf(section)
	}
	return patterns.Rules, nil
}

func claimOf(a *archive.Archive, view string) (claim *io.SectionReader, current bool, err error) {
	patch, err := a.Patch(view)
	if err != nil {
		return nil, false, err
	}
	if claim, err = a.Analysis(view); err != nil {
		return nil, false, err
	}
	reader, err := patterns.Open(claim, patch)
	return claim, err == nil && reader.Current(), err
}
