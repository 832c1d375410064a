package pack

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/patterns"
)

// Analyse returns an archive with a fresh analysis of the named views, or of all, in place of any that it claims.
func Analyse(
	ctx context.Context, d *driver.Driver, source driver.Source, progress driver.Progress, views ...string,
) (driver.Source, error) {
	tail, err := d.Open(source).AnalysisTail(ctx, progress, views...)
	return joinBytes(source, tail), err
}

// CheckAnalysis derives again each analysis that an archive holds. It returns the views whose analysis it cannot
// check, because that was made by the rules of another release.
func CheckAnalysis(ctx context.Context, d *driver.Driver, source driver.Source) (unchecked []string, err error) {
	a, err := archive.Open(source.Bytes, source.Size)
	if err != nil {
		return nil, driver.Classify(err)
	}
	for i, view := range a.Manifest.Views {
		if view.Patch < i || !a.HasAnalysis(view.Name) {
			continue
		}
		claim, current, err := claimOf(a, view.Name)
		if err != nil {
			return nil, driver.Classify(err)
		}
		if !current {
			unchecked = append(unchecked, view.Name)
			continue
		}
		derived, err := d.Open(source).Analyse(ctx, view.Name, nil)
		if err != nil {
			return nil, err
		}
		claimed, err := io.ReadAll(io.LimitReader(claim, int64(len(derived))+1))
		if err != nil {
			return nil, driver.Classify(err)
		}
		if !bytes.Equal(claimed, derived) {
			return nil, fmt.Errorf("the analysis of the %s view is not the one that its patch gives: "+
				"it is damaged or forged; quire pack --patterns writes the archive with a true one", view.Name)
		}
	}
	return unchecked, nil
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
