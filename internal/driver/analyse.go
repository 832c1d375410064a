package driver

import "context"

// Progress is told how many rows have been analysed, of how many. It may be nil.
type Progress func(rows, total int64)

// Watch follows an analysis. Either field may be nil.
type Watch struct {
	Progress Progress
	// Parsed is given each file that the analysis has had parsed, in the order of the patch.
	Parsed func(Parsed)
}

// Analyse derives the analysis of a view from its patch, whatever the archive claims, and returns its section.
// The same patch always gives the same bytes, so they can be compared with those of Archive.Analysis.
func (r *Review) Analyse(ctx context.Context, view string, watch Watch) (section []byte, err error) {
	err = r.driver.runner.RunLong(ctx, func(call Call) error {
		section, err = r.analyse(ctx, call, view, watch)
		if _, _, failed := send(call, r.request("analyse.drop"), nil); err == nil {
			return failed
		}
		return err
	})
	return section, err
}

func (r *Review) analyse(ctx context.Context, call Call, view string, watch Watch) ([]byte, error) {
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
			if parsed, err = parseAll(ctx, sources, watch.Parsed); err != nil {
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
		if watch.Progress != nil {
			watch.Progress(step.Rows, step.Total)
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
