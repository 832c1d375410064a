// Package views draws everything around a review's rows, as templ components. It is not API.
package views

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/rowhtml"
)

//go:generate go tool templ generate -log-level warn

// shortTitle is the length of a title that fits a phone.
const shortTitle = 40

// Assets holds the URLs of the static files.
type Assets struct {
	Style, Script, Worker, Engine, Icon string
	Colour, ColourWorker                string
}

// Review is one prerendered page of a review.
type Review struct {
	// Prose is the summary as HTML, for a review that is shown without its turn.
	Prose          string
	Title, Summary string
	Notes          []string
	// Repository and Author are for a review that is shown without its turn. Each is empty if it is not known.
	Repository, Author string
	View               archive.View
	Totals             diff.Summary
	Tabs               []Tab    // empty unless there is a choice of view
	Commits            *Commits // nil unless the review is of a range
	// Turn is nil for a review that is in no room. InTab says that the room's own bar stands above.
	Turn  *Card
	InTab bool
	// Revisions is nil unless the review is one of several in a series.
	Revisions *Revisions
	Verdicts  []Verdict
	Pull      *Pull  // nil unless it belongs to a pull request
	Finish    string // the page on which the reader gives a verdict, if they may

	Link        string // the view's own URL, which permalinks extend
	Here        string // the URL of the first row shown, without a layout
	Images      string // the URL that the addresses of images extend; empty where no server has them
	Split       bool   // rows stand side by side, and Blocks count such rows
	ArchiveURL  string
	ArchiveSize int64
	Downloads   *Downloads    // nil in a page that is a download itself
	Search      *SearchForm   // likewise
	Comments    *CommentLinks // likewise
	Overview    string        // likewise empty; the URL of the Overview without scripts
	Commenter   Commenter

	List   List
	Blocks []Block
	Pager  Pager

	blank bool // a script supplies the files and rows
	picks bool // the reader can open another file
}

// Downloads holds the URLs of a review's other forms.
type Downloads struct {
	HTML, Patch string // Patch is empty for a view that has none
}

// OfflineViewerPath is where a server offers the offline viewer.
const OfflineViewerPath = "/offline-viewer"

// Tab links to a view.
type Tab struct {
	View, Link string
	Label      string // if it is not the usual one of the view
}

// List is one page of the file list.
type List struct {
	Entries []Entry
	Current int // the position of the file that the rows start in
	Pager   Pager
}

// Entry is one file of the list.
type Entry struct {
	File diff.File
	Link string
	// HTML, if set, is the entry as it is drawn unless it is the current one.
	HTML string
}

// NewEntry returns an entry that is drawn already, for many pages to share.
func NewEntry(ctx context.Context, file diff.File, link string) (Entry, error) {
	entry := Entry{File: file, Link: link}
	html, err := templ.ToGoHTML(ctx, fileEntry(entry, false))
	entry.HTML = string(html)
	return entry, err
}

// Block holds the rows from Offset up to End of one file.
type Block struct {
	File        diff.File
	Offset, End int64
	// Heading and Rows are HTML from rowhtml.
	Heading, Rows string
	// Failure says why the rows could not be read. It is empty when they were.
	Failure string
	// Folded says why no rows are shown, and Link leads to them.
	Folded, Link string
	// Expandable says that the review holds the whole file.
	Expandable bool
	// Illegible says that a row is cut short, or has bytes that are no text.
	Illegible bool
	Insets    []Inset // in order
	Form      FormSwitch
}

// Pager holds links to the neighbouring pages, each empty where there is none.
type Pager struct {
	Label                       string
	First, Previous, Next, Last string
}

// Range words a run of items, counted from 0, for a pager's label.
func Range(from, end, total int64) string {
	return count(min(from+1, end)) + "–" + count(end) + " of " + count(total)
}

func (r *Review) layout() string {
	if r.Split {
		return "split"
	}
	return "unified"
}

func (r *Review) hasFiles() bool { return len(r.Blocks) > 0 || r.blank }

// filesOnFirstScreen counts the blocks that start within the rows which rows.css shows first.
func (r *Review) filesOnFirstScreen() int {
	const screenRows, headingRows = 50, 2
	var rows int64
	for i := range r.Blocks {
		if rows >= screenRows {
			return i
		}
		rows += headingRows
		if block := &r.Blocks[i]; block.Folded == "" {
			rows += block.End - block.Offset
		}
	}
	return len(r.Blocks)
}

// warnings lists all that qualifies the view as a whole.
func (r *Review) warnings() []string {
	return slices.Concat(Caveats(r.View, r.Totals.Omitted), r.Notes, r.Totals.Warnings)
}

func (r *Review) title() string {
	if r.Turn != nil {
		return r.Turn.headline()
	}
	if r.Title == "" {
		return "Review"
	}
	return r.Title
}

// heading leaves the title to the summary, where that stands below it.
func (r *Review) heading() string {
	if r.Turn != nil && r.prose() != "" {
		return "Turn by " + r.Turn.Agent
	}
	return r.title()
}

// prose returns the turn's summary as HTML, unless the title already says all of it.
func (r *Review) prose() string {
	if r.Turn == nil {
		return r.Prose
	}
	if len(r.Turn.Headline) <= shortTitle && r.Turn.Summary == "<p>"+templ.EscapeString(r.Turn.Headline)+"</p>\n" {
		return ""
	}
	return r.Turn.Summary
}

// ViewLabel names a view for people.
func ViewLabel(name string) string {
	switch name {
	case archive.Contribution:
		return "This turn"
	case archive.Workspace:
		return "Whole workspace"
	case archive.Since:
		return "Since I last looked"
	}
	return name
}

func stateLabel(state string) string {
	switch state {
	case archive.StateReady:
		return "No changes"
	case archive.StateNotGit:
		return "Not a git repository"
	}
	return "These changes are unavailable"
}

func shortState(state string) string {
	if state == archive.StateUnavailable {
		return "Unavailable"
	}
	return stateLabel(state)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}

func splitPath(path string) (folder, name string) {
	at := strings.LastIndexByte(strings.TrimSuffix(path, "/"), '/')
	return path[:max(at, 0)], path[at+1:]
}

// visible shows untrusted text as rows do, with marks for invisible characters and invalid bytes.
func visible(text string) templ.Component {
	return templ.Raw(string(rowhtml.AppendText(nil, []byte(text))))
}

// valid is for untrusted text where marks cannot stand. It replaces invalid bytes one for one, as the engine does.
func valid(text string) string { return string([]rune(text)) }

func count(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return count(int64(n)) + " " + noun
}
