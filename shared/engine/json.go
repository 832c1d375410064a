package engine

import (
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/jsonout"
	"github.com/quire-review/quire/shared/traits"
)

// These write what the types' JSON tags describe. A test of the driver holds them to that.

// writeFile adds the traits unless they are nil.
func writeFile(w *jsonout.Writer, name string, file *diff.File, t *traits.Traits) {
	w.Object(name, func() {
		if t != nil {
			w.String("fold", t.Fold)
			w.Bool("expandable", expandable(file, t))
		}
		w.Int("index", int64(file.Index))
		w.String("path", file.Path)
		w.StringOrNull("previous_path", file.PreviousPath)
		w.String("status", string(file.Status))
		w.Int("additions", file.Additions)
		w.Int("deletions", file.Deletions)
		w.Bool("binary", file.Binary)
		w.String("old_mode", file.OldMode)
		w.String("new_mode", file.NewMode)
		w.String("omitted", file.Omitted)
		w.String("warning", file.Warning)
		writeCommit(w, file.Commit)
		w.Int("rows", file.Rows)
		w.Int("first_row", file.FirstRow)
		w.Int("split_rows", file.SplitRows)
		w.Int("first_split_row", file.FirstSplitRow)
		w.Int("last_line", file.LastLine)
	})
}

func writeCommit(w *jsonout.Writer, commit *diff.Commit) {
	if commit == nil {
		w.Null("commit")
		return
	}
	w.Object("commit", func() {
		w.String("id", commit.ID)
		w.String("subject", commit.Subject)
		w.String("author", commit.Author)
		w.String("date", commit.Date)
	})
}

// writeReview takes the totals of each view, in order.
func writeReview(w *jsonout.Writer, opened review, authors []string, totals []*diff.Summary) {
	manifest := opened.manifest
	w.Object("", func() {
		w.Bool("growing", opened.growing)
		w.String("title", manifest.Title)
		w.String("summary", manifest.Summary)
		w.String("agent", manifest.Agent)
		w.String("repository", manifest.Repository)
		w.Strings("authors", authors)
		w.Strings("notes", manifest.Notes)
		var extensions []string
		if opened.archive != nil {
			extensions = opened.archive.Extensions()
		}
		w.Strings("extensions", extensions)
		w.Array("views", func() {
			for i := range manifest.Views {
				view := &manifest.Views[i]
				writeView(w, view, totals[i], opened.archive != nil && opened.archive.HasAnalysis(view.Name))
			}
		})
	})
}

func writeView(w *jsonout.Writer, view *archive.View, totals *diff.Summary, analysed bool) {
	w.Object("", func() {
		w.String("name", view.Name)
		w.String("state", view.State)
		w.String("reason", view.Reason)
		w.String("branch", view.Branch)
		w.String("base_revision", view.BaseRevision)
		w.String("captured_at", view.CapturedAt)
		w.Bool("truncated", view.Truncated)
		w.Bool("preview_only", view.PreviewOnly)
		w.Int("hidden_files", int64(view.HiddenFiles))
		w.Int("patch", int64(view.Patch))
		w.Bool("analysed", analysed)
		w.Object("totals", func() {
			w.Int("bytes", totals.Bytes)
			w.Int("files", int64(totals.Files))
			w.Int("omitted", int64(totals.Omitted))
			w.Int("commits", int64(totals.Commits))
			w.Int("additions", totals.Additions)
			w.Int("deletions", totals.Deletions)
			w.Int("rows", totals.Rows)
			w.Int("split_rows", totals.SplitRows)
			w.Strings("warnings", totals.Warnings)
		})
	})
}
