package prerender

import (
	"context"
	"net/url"
	"strconv"

	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/views"
)

const (
	filesPerList = 100
	// entryBytes is what an entry holds besides its texts.
	entryBytes = 320
)

// list returns a page of the file list. Its pager keeps the rows where they are.
func (r *Renderer) list(ctx context.Context, page *drawn, query url.Values) (list views.List, err error) {
	list.Current = page.blocks[0].File.Index
	from, total := list.Current-list.Current%filesPerList, r.View.Totals.Files
	if query.Has("list") {
		if from, err = web.Index(query, "list"); err != nil {
			return list, err
		}
	}
	from = min(from, total-1)
	if list.Entries, err = r.entries(ctx, from, filesPerList); err != nil {
		return list, err
	}
	end := from + len(list.Entries)
	list.Pager.Label = views.Range(int64(from), int64(end), int64(total))
	if from > 0 {
		list.Pager.Previous = page.start + "&list=" + strconv.Itoa(max(from-filesPerList, 0))
	}
	if end < total {
		list.Pager.Next = page.start + "&list=" + strconv.Itoa(end)
	}
	return list, nil
}

// files lists up to limit files from a position on, and none past the end.
func (r *Renderer) files(ctx context.Context, from, limit int) (files []diff.File, err error) {
	entries, err := r.entries(ctx, from, limit)
	for i := range entries {
		files = append(files, entries[i].File)
	}
	return files, err
}

// entries is files with what the list shows of each. The caller must not change them.
func (r *Renderer) entries(ctx context.Context, from, limit int) (entries []views.Entry, err error) {
	end := min(from+limit, r.View.Totals.Files)
	for first := from - from%filesPerList; max(first, from) < end; first += filesPerList {
		run, err := r.runOfEntries(ctx, first)
		if err != nil {
			return nil, err
		}
		run = run[min(max(from-first, 0), len(run)):min(end-first, len(run))]
		if entries == nil {
			entries = run[:len(run):len(run)]
		} else {
			entries = append(entries, run...)
		}
	}
	return entries, nil
}

// runOfEntries returns filesPerList entries, which all pages of those files share.
func (r *Renderer) runOfEntries(ctx context.Context, first int) ([]views.Entry, error) {
	key := r.key(strconv.Itoa(first))
	if entries, cached := r.Cache.lists.Get(key); cached {
		return entries, nil
	}
	files, err := r.Files(ctx, first, filesPerList)
	if err != nil {
		return nil, err
	}
	entries, size := make([]views.Entry, len(files)), 0
	for i, file := range files {
		r.countInLayout(&file)
		if entries[i], err = views.NewEntry(ctx, file, Permalink(r.Link, file.Path, file.Index, 0)); err != nil {
			return nil, err
		}
		size += entryBytes + len(file.Path) + len(file.PreviousPath) + len(entries[i].Link) + len(entries[i].HTML)
	}
	r.Cache.lists.Add(key, entries, size)
	return entries, nil
}
