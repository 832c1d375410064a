package driver

import "context"

// Run is some unified rows of the file at a position. It may have none.
type Run struct {
	File         int
	Offset, Rows int64
}

// Excerpt is two runs, rendered.
type Excerpt struct {
	Before RenderedRun `json:"before"`
	After  RenderedRun `json:"after"`
}

// RenderedRun is the rows of a Run up to End, which the page rules can make fall short.
type RenderedRun struct {
	HTML string `json:"html"`
	End  int64  `json:"end"`
}

// Excerpt renders two runs, with marks on the words in which they differ from each other. Links in them extend the
// URL link.
func (r *Review) Excerpt(ctx context.Context, view string, before, after Run, link string) (Excerpt, error) {
	question := r.request("excerpt").text("view", view).text("link", link)
	question = question.run("before", before).run("after", after)
	return ask[Excerpt](ctx, r, question)
}

func (r request) run(name string, run Run) request {
	return r.number(name+"_file", int64(run.File)).number(name+"_offset", run.Offset).number(name+"_rows", run.Rows)
}
