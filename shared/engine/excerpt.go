package engine

import (
	"math"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
	"github.com/quire-review/quire/shared/rowhtml"
)

// An excerptRun is unified rows of one file, from offset on.
type excerptRun struct {
	file   diff.File
	offset int64
	lines  []page.Line
}

// excerpt renders two runs of rows, and marks the words in which they differ from each other.
func (e *Engine) excerpt(r *request, v *openView) error {
	before, err := readExcerptRun(r, v, "before")
	if err != nil {
		return err
	}
	after, err := readExcerptRun(r, v, "after")
	if err != nil {
		return err
	}
	page.MarkRuns(before.lines, after.lines)
	link := r.text("link")
	e.reply.Object("", func() {
		e.writeExcerptRun("before", &before, link)
		e.writeExcerptRun("after", &after, link)
	})
	return nil
}

func readExcerptRun(r *request, v *openView, name string) (run excerptRun, err error) {
	index := min(r.number(name+"_file"), math.MaxInt32)
	count := min(r.number(name+"_rows"), page.MaxRows)
	run.offset = r.number(name + "_offset")
	if count == 0 {
		return run, nil
	}
	if run.file, err = v.patch.File(int(index)); err != nil {
		return run, err
	}
	rows, err := page.Read(v.patch, &run.file, page.Options{Offset: run.offset, Limit: int(count)})
	run.lines = rows.Lines
	return run, err
}

func (e *Engine) writeExcerptRun(name string, run *excerptRun, link string) {
	e.html = rowhtml.AppendRows(e.html[:0], &run.file, run.lines, link)
	e.reply.Object(name, func() {
		e.reply.Text("html", e.html)
		e.reply.Int("end", run.offset+int64(len(run.lines)))
	})
}
