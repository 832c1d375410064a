package pack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// Analyse returns an archive with a fresh analysis of the named views, or of all, in place of any that it claims.
func Analyse(ctx context.Context, d *driver.Driver, source driver.Source, progress driver.Progress, views ...string) (driver.Source, error) {
	tail, err := d.Open(source).AnalysisTail(ctx, progress, views...)
	return joinBytes(source, tail), err
}

// CheckAnalysis derives again each analysis that an archive holds.
func CheckAnalysis(ctx context.Context, d *driver.Driver, source driver.Source) error {
	a, err := archive.Open(source.Bytes, source.Size)
	if err != nil {
		return driver.Classify(err)
	}
	for i, view := range a.Manifest.Views {
		section, err := a.Analysis(view.Name)
		if view.Patch < i || errors.Is(err, diff.ErrNotFound) {
			continue
		} else if err != nil {
			return driver.Classify(err)
		}
		derived, err := d.Open(source).Analyse(ctx, view.Name, nil)
		if err != nil {
			return err
		}
		claimed, err := io.ReadAll(io.LimitReader(section, int64(len(derived))+1))
		if err != nil {
			return driver.Classify(err)
		}
		if !bytes.Equal(claimed, derived) {
			return fmt.Errorf("the analysis of the %s view is not the one that its patch gives: it is damaged, forged or from another version of Quire; "+
				"quire pack --patterns writes the archive with a true one", view.Name)
		}
	}
	return nil
}
