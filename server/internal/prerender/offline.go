package prerender

import (
	"context"
	"errors"
	"io"

	"github.com/quire-review/quire/internal/comments/markdown"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/shared/page"
	"github.com/quire-review/quire/static"
	"github.com/quire-review/quire/views"
)

// These bound what an HTML file holds besides the engine and the archive.
const (
	maxExportedFiles = 1000
	maxExportedPaths = 48 << 10 // bytes; an entry holds its path three times
)

// WriteViewer writes the offline viewer: one HTML file that opens archives and patches.
func WriteViewer(ctx context.Context, w io.Writer) error {
	return views.OfflinePage(offline()).Render(ctx, w)
}

// WriteHTML streams an archive as one HTML file that opens at the named view. Its bytes depend on nothing else.
func WriteHTML(ctx context.Context, w io.Writer, source driver.Source, reader *driver.Review, view string) error {
	shown, err := opened.ReadView(ctx, reader, view)
	if err != nil {
		return err
	}
	r := &Renderer{ViewReader: shown, Cache: NewCache(), ArchiveSize: source.Size, Explain: explainOffline}
	r.Link = views.FragmentLink(r.View.Name)
	file := offline()
	file.Review, file.Archive = r.Outline(views.FragmentLink), source.Bytes
	if r.Description.Agent != "" { // an agent's summary is Markdown, and a commit's message is not
		file.Review.Prose, file.Review.Summary = markdown.HTML(file.Review.Summary), ""
	}
	toCommit := func(id string) string { return views.FragmentLink(pack.CommitPrefix + id) }
	list, err := pack.Commits(source)
	if err != nil {
		list = model.UnlistedCommits(explainOffline(err))
	}
	file.Review.Commits = Commits(list, -1, r.Link, toCommit)
	if err := r.fillFirstPage(ctx, file.Review); err != nil {
		return err
	}
	colourBlocks(ctx, file.Review.Blocks, WholePage.rows, exportLexLimit)
	return views.OfflinePage(file).Render(ctx, w)
}

func offline() *views.Offline {
	return &views.Offline{
		Style: static.Style(), Script: static.OfflineScript(), Worker: static.Worker(), Icon: static.Icon(),
		Engine: static.Engine(), Colour: static.Colour(), ColourWorker: static.ColourWorker(),
	}
}

func explainOffline(err error) string {
	if e, ok := errors.AsType[*driver.Error](err); ok {
		return e.Message
	}
	return "the archive could not be read when this file was written"
}

func (r *Renderer) fillFirstPage(ctx context.Context, review *views.Review) error {
	entries, err := r.entries(ctx, 0, maxExportedFiles)
	if len(entries) == 0 {
		return err
	}
	for i, pathBytes := 0, 0; i < len(entries) && pathBytes < maxExportedPaths; i++ {
		review.List.Entries = entries[:i+1]
		pathBytes += len(entries[i].File.Path)
	}
	for rows := int64(page.MaxRows); rows > 0; rows /= 2 {
		if review.Blocks, err = r.blocks(ctx, row{file: &entries[0].File}, rows, false); err != nil {
			return err
		}
		if sizeOf(review.Blocks) <= maxPageBytes {
			break
		}
	}
	return r.Outage
}
