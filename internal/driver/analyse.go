package driver

import (
	"context"

	"github.com/quire-review/quire/shared/archive"
)

// Progress is told how many rows have been analysed, of how many. It may be nil.
type Progress func(rows, total int64)

// Analyse derives the analysis of a view from its patch, whatever the archive claims, and returns its section.
// The same patch always gives the same bytes, so they can be compared with those of Archive.Analysis.
func (r *Review) Analyse(ctx context.Context, view string, progress Progress) (section []byte, err error) {
	err = r.driver.runner.RunLong(ctx, func(call Call) error {
		section, err = r.analyse(ctx, call, view, progress)
		if _, _, failed := send(call, r.request("analyse.drop"), nil); err == nil {
			return failed
		}
		return err
	})
	return section, err
}

func (r *Review) analyse(ctx context.Context, call Call, view string, progress Progress) ([]byte, error) {
	of := func(operation string) request { return r.request(operation).text("view", view) }
	if _, err := r.answer(ctx, call, of("analyse.start").flag("parser", true), nil); err != nil {
		return nil, err
	}
	var step struct {
		Done, Parse       bool
		Rows, Total, Size int64
	}
	for !step.Done {
		var parsed []byte
		if step.Parse {
			sources, err := r.answer(ctx, call, of("analyse.sources"), nil)
			if err != nil {
				return nil, err
			}
			if parsed, err = parseAll(ctx, sources); err != nil {
				return nil, err
			}
		}
		result, err := r.answer(ctx, call, of("analyse.step"), parsed)
		if err != nil {
			return nil, err
		}
		if err := decode(result, &step); err != nil {
			return nil, err
		}
		if progress != nil {
			progress(step.Rows, step.Total)
		}
	}
	section := make([]byte, 0, step.Size)
	for int64(len(section)) < step.Size {
		piece, err := r.answer(ctx, call, of("analyse.take").number("offset", int64(len(section))), nil)
		if err != nil {
			return nil, err
		}
		section = append(section, piece...)
	}
	return section, nil
}

// AnalysisTail analyses the named views, or all if none is named, and returns the bytes that, written after
// the archive's own, make it an analysed archive. Progress starts again for each patch.
func (r *Review) AnalysisTail(ctx context.Context, progress Progress, views ...string) ([]byte, error) {
	opened, err := archive.Open(r.source.Bytes, r.source.Size)
	if err != nil {
		return nil, Classify(err)
	}
	if len(views) == 0 {
		for _, view := range opened.Manifest.Views {
			views = append(views, view.Name)
		}
	}
	sections := map[int][]byte{}
	for _, name := range views {
		view, err := opened.Manifest.View(name)
		if err == nil && sections[view.Patch] == nil {
			sections[view.Patch], err = r.Analyse(ctx, name, progress)
		}
		if err != nil {
			return nil, Classify(err)
		}
	}
	tail, err := opened.AnalysisTail(sections)
	return tail, Classify(err)
}
