package opened

import (
	"cmp"
	"context"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// A ViewReader reads one view of an archive.
type ViewReader struct {
	Reader      *driver.Review
	Description driver.Description
	View        driver.ViewSummary
}

// ReadView opens the named view, or the first for an empty name.
func ReadView(ctx context.Context, reader *driver.Review, name string) (*ViewReader, error) {
	description, err := reader.Describe(ctx)
	if err != nil {
		return nil, err
	}
	view, err := description.View(name)
	if err != nil {
		return nil, err
	}
	return &ViewReader{Reader: reader, Description: description, View: view}, nil
}

// QueriedView opens the view that the request's query names.
func (a *Archive) QueriedView(c *web.Context) (*ViewReader, error) {
	return ReadView(c.Ctx, a.Reader, c.QueryParam("view"))
}

// Files lists up to limit files from a position on, and none past the end.
func (v *ViewReader) Files(ctx context.Context, from, limit int) ([]diff.File, error) {
	if from >= v.View.Totals.Files || limit == 0 {
		return nil, nil
	}
	list, err := v.Reader.Files(ctx, v.View.Name, from, limit)
	return list.Files, err
}

// NeedPatch refuses a view that holds no patch.
func (v *ViewReader) NeedPatch() error {
	if v.View.State == archive.StateReady {
		return nil
	}
	reason := cmp.Or(v.View.Reason, v.View.State)
	return model.Errorf(model.CodeNotFound, "the %s view has no patch: %s", v.View.Name, reason)
}
