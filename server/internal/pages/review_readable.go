package pages

import (
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/explain/readable"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/prerender"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/shared/traits"
	"github.com/quire-review/quire/views"
)

// addReadable is for readers without scripts. It links files to their readable forms, and draws the first file's
// alone if the address asks for that.
func addReadable(c *web.Context, stored *opened.Archive, viewer *views.Review) error {
	linkTo := func(block *views.Block) string {
		return prerender.Permalink(viewer.Link, block.File.Path, block.File.Index, 0)
	}
	for i := range viewer.Blocks {
		if block := &viewer.Blocks[i]; mayBeReadable(block) {
			block.Form.Link = linkTo(block) + "&readable=1"
		}
	}
	if wanted, err := web.Flag(c.QueryParams(), "readable"); err != nil || !wanted {
		return err
	}
	first := &viewer.Blocks[0]
	place := driver.Position{View: viewer.View.Name, File: first.File.Index}
	form, err := explain.Form(c.Ctx, stored.Reader, stored.Source, place)
	if err != nil || form.Reason != "" {
		first.Form = views.FormSwitch{Reason: form.Reason}
		return err
	}
	first.Form = views.FormSwitch{Shown: true, Link: linkTo(first)}
	first.Offset, first.End, first.Folded, first.Rows = 0, first.File.Rows, "", form.HTML()
	viewer.Blocks, viewer.Pager = viewer.Blocks[:1], views.Pager{}
	return nil
}

// mayBeReadable judges by what the page has read already. The link gives the reason where that is wrong.
func mayBeReadable(block *views.Block) bool {
	if block.File.Binary {
		return traits.MediaType(block.File.Path) == ""
	}
	return block.Illegible || block.File.Rows > 0 && readable.KindByName(block.File.Path) != ""
}
