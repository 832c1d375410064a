package input

import (
	"context"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/diff"
)

// Opened is an archive that is ready to be read, with one of its views.
type Opened struct {
	Source      driver.Source
	Reader      *driver.Review
	Description driver.Description
	View        driver.ViewSummary
}

// Describe opens a view of an archive, or its default view for "".
func Describe(ctx context.Context, d *driver.Driver, source driver.Source, view string) (o Opened, err error) {
	o = Opened{Source: source, Reader: d.Open(source)}
	if o.Description, err = o.Reader.Describe(ctx); err != nil {
		return o, err
	}
	o.View, err = o.Description.View(view)
	return o, err
}

// Totals returns the size of the view's change.
func (o Opened) Totals() model.Totals {
	totals := o.View.Totals
	return model.Totals{Files: totals.Files, Additions: totals.Additions, Deletions: totals.Deletions}
}

// EachFile visits the files in order, holding few of them at a time.
func (o Opened) EachFile(ctx context.Context, visit func(diff.File) error) error {
	const batch = 1000
	for from := 0; ; from += batch {
		list, err := o.Reader.Files(ctx, o.View.Name, from, batch)
		if err != nil {
			return err
		}
		for _, file := range list.Files {
			if err := visit(file); err != nil {
				return err
			}
		}
		if from+batch >= list.Total {
			return nil
		}
	}
}
