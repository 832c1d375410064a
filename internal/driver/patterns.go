package driver

import (
	"bytes"
	"context"
	"slices"
)

// List is a run of the items of an analysis. The methods that give one take a position and a limit, of 1,000 at most.
// They fail with the code not_found on an archive that has no analysis. docs/internals/engine.md describes the fields.
type List[T any] struct {
	Items []T `json:"items"`
	Total int `json:"total"`
}

// LineTotals counts each added and deleted line once.
type LineTotals struct {
	Generated int64 `json:"generated"`
	Patterns  int64 `json:"patterns"`
	Moved     int64 `json:"moved"`
	Unique    int64 `json:"unique"`
}

// Overview totals the analysis of a view.
type Overview struct {
	Edits     int        `json:"edits"`
	Unique    int        `json:"unique"`
	Patterns  int        `json:"patterns"`
	Moves     int        `json:"moves"`
	Hints     int        `json:"hints"`
	Files     int        `json:"files"`
	FilesLeft int        `json:"files_left"`
	Lines     LineTotals `json:"lines"`
	Left      int64      `json:"left"`
	Folded    int64      `json:"folded"`
	// Limits has a sentence for each cap that the analysis reached.
	Limits []string `json:"limits"`
	// Current is false for an analysis by another release's rules, which may lack the rest.
	Current  bool   `json:"current"`
	Summary  string `json:"summary"`
	Findings int    `json:"findings"`
	// Unchanged counts the lines in Left that the patch does not change.
	Unchanged int64      `json:"unchanged"`
	Unparsed  []Unparsed `json:"unparsed"`
}

// Unparsed counts the files that were judged by their tokens alone, for one reason.
type Unparsed struct {
	Code   string `json:"code"`
	Reason string `json:"reason"`
	Files  int    `json:"files"`
}

// Sides is some old rows and the new ones that stand for them. One may be nil.
type Sides struct {
	Before *Extent `json:"before"`
	After  *Extent `json:"after"`
}

// Why is the reason for which lines are left to read. Pattern is the one that it names, if any.
type Why struct {
	Reason  string `json:"reason"`
	Code    string `json:"code"`
	Pattern *int   `json:"pattern"`
}

// Finding is lines that are left to read for one reason.
type Finding struct {
	Why
	Sides
}

// ToRead is one side of a finding. Both of its lines are included.
type ToRead struct {
	Path    string `json:"path"`
	Side    string `json:"side"`
	Line    int64  `json:"line"`
	EndLine int64  `json:"end_line"`
	Why
	File   int   `json:"file"`
	Offset int64 `json:"offset"`
}

// Use is a place where a pattern applies. Alike counts those with the same name beside them.
type Use struct {
	Beside string `json:"beside"`
	Alike  int    `json:"alike"`
	Sides
}

// Edit is a run of deleted rows and the added rows that follow it.
type Edit struct {
	File    int    `json:"file"`
	Path    string `json:"path"`
	Offset  int64  `json:"offset"`
	Rows    int64  `json:"rows"`
	Deleted int64  `json:"deleted"`
	Added   int64  `json:"added"`
	Line    int64  `json:"line"`
	// Pattern is nil for a unique edit, whose Near may name the pattern that it nearly matches.
	Pattern   *int  `json:"pattern"`
	Near      *int  `json:"near"`
	Example   bool  `json:"example"`
	Generated bool  `json:"generated"`
	Hinted    bool  `json:"hinted"`
	Moved     int64 `json:"moved"`
	Left      int64 `json:"left"`
}

// Pattern is a rule that explains changed lines.
type Pattern struct {
	Index int    `json:"index"`
	ID    string `json:"id"`
	Label string `json:"label"`
	// Kind is "tokens", "whitespace", or "significant_whitespace" for white space that can matter.
	Kind  string `json:"kind"`
	Count int    `json:"count"`
	Files int    `json:"files"`
	Lines int64  `json:"lines"`
	// Near counts the unique edits that nearly match it.
	Near int `json:"near"`
	// Rule is "formatting", "imports", "rename" or "rewrite". Uses counts all places where it applies, while Count has
	// only the whole edits that are listed under it.
	Rule    string `json:"rule"`
	Uses    int    `json:"uses"`
	Example Edit   `json:"example"`
	Shown   Sides  `json:"shown"`
}

// Extent is adjacent rows of one side of a file.
type Extent struct {
	File   int    `json:"file"`
	Path   string `json:"path"`
	Offset int64  `json:"offset"`
	Rows   int64  `json:"rows"`
	Line   int64  `json:"line"`
}

// Move is a block that was deleted in one place and added in another.
type Move struct {
	Index  int    `json:"index"`
	From   Extent `json:"from"`
	To     Extent `json:"to"`
	Edited int    `json:"edited"`
}

// Hint is something to read first. Offset and Line are nil if it is about the whole file. An analysis by earlier
// rules has no Side or Line.
type Hint struct {
	Rule   string  `json:"rule"`
	Reason string  `json:"reason"`
	File   int     `json:"file"`
	Path   string  `json:"path"`
	Offset *int64  `json:"offset"`
	Side   *string `json:"side"`
	Line   *int64  `json:"line"`
}

// Folder totals the files below a path.
type Folder struct {
	Index     int        `json:"index"`
	Path      string     `json:"path"`
	Files     int        `json:"files"`
	FirstFile int        `json:"first_file"`
	Folders   int        `json:"folders"`
	Lines     LineTotals `json:"lines"`
	Left      int64      `json:"left"`
}

// FolderList is a folder and a run of those in it.
type FolderList struct {
	List[Folder]
	Folder Folder `json:"folder"`
}

// Remaining says what is left to read of one file.
type Remaining struct {
	Read         bool
	Left, Folded int64
	// Patterns is nil unless ticking these covers the whole file.
	Patterns []int
}

// UnmarshalJSON reads the engine's short form.
func (r *Remaining) UnmarshalJSON(data []byte) error {
	return decode(data, &[]any{&r.Read, &r.Left, &r.Folded, &r.Patterns})
}

// MarkedMove is a move with one end in the marked rows.
type MarkedMove struct {
	Move
	Side    string  `json:"side"`
	Changed []int64 `json:"changed"`
}

// Fold is a run of rows that is not left to read.
type Fold struct {
	Offset int64  `json:"offset"`
	Rows   int64  `json:"rows"`
	Lines  int64  `json:"lines"`
	Reason string `json:"reason"`
}

// Open is a run of rows that is left to read for more than having changed.
type Open struct {
	Offset    int64 `json:"offset"`
	Rows      int64 `json:"rows"`
	Unchanged bool  `json:"unchanged"`
	Finding
}

// Marks is what the analysis says of a file's rows up to End.
type Marks struct {
	End      int64        `json:"end"`
	Edits    []Edit       `json:"edits"`
	Patterns []Pattern    `json:"patterns"`
	Moves    []MarkedMove `json:"moves"`
	Hints    []Hint       `json:"hints"`
	Folds    []Fold       `json:"folds"`
	Open     []Open       `json:"open"`
}

// Overview returns the totals of a view's analysis.
func (r *Review) Overview(ctx context.Context, view string) (Overview, error) {
	return ask[Overview](ctx, r, r.request("overview").text("view", view))
}

// Patterns lists patterns, largest first.
func (r *Review) Patterns(ctx context.Context, view string, from, limit int) (List[Pattern], error) {
	return askList[Pattern](ctx, r, r.request("patterns").text("view", view), from, limit)
}

// Places lists the edits of the pattern with an index.
func (r *Review) Places(ctx context.Context, view string, pattern, from, limit int) (List[Edit], error) {
	return askList[Edit](ctx, r, r.request("places").text("view", view).number("pattern", int64(pattern)), from, limit)
}

// Near lists the unique edits that nearly match the pattern with an index.
func (r *Review) Near(ctx context.Context, view string, pattern, from, limit int) (List[Edit], error) {
	return askList[Edit](ctx, r, r.request("near").text("view", view).number("pattern", int64(pattern)), from, limit)
}

// Uses lists the places where the pattern with an index applies, grouped by the name beside them.
func (r *Review) Uses(ctx context.Context, view string, pattern, from, limit int) (List[Use], error) {
	return askList[Use](ctx, r, r.request("uses").text("view", view).number("pattern", int64(pattern)), from, limit)
}

// Findings lists what is left to read, most pressing first, without the examples of patterns.
func (r *Review) Findings(ctx context.Context, view string, from, limit int) (List[Finding], error) {
	return askList[Finding](ctx, r, r.request("findings").text("view", view), from, limit)
}

// ToRead lists all lines that are left to read, most pressing first.
func (r *Review) ToRead(ctx context.Context, view string, from, limit int) (List[ToRead], error) {
	return askList[ToRead](ctx, r, r.request("to_read").text("view", view), from, limit)
}

// Unique lists the edits that are in no pattern.
func (r *Review) Unique(ctx context.Context, view string, from, limit int) (List[Edit], error) {
	return askList[Edit](ctx, r, r.request("unique").text("view", view), from, limit)
}

// UniqueLeft is Unique without the edits that are folded whole, as generated or moved.
func (r *Review) UniqueLeft(ctx context.Context, view string, from, limit int) (List[Edit], error) {
	return askList[Edit](ctx, r, r.request("unique").text("view", view).flag("left", true), from, limit)
}

// Moves lists moved blocks.
func (r *Review) Moves(ctx context.Context, view string, from, limit int) (List[Move], error) {
	return askList[Move](ctx, r, r.request("moves").text("view", view), from, limit)
}

// Hints lists what to read first.
func (r *Review) Hints(ctx context.Context, view string, from, limit int) (List[Hint], error) {
	return askList[Hint](ctx, r, r.request("hints").text("view", view), from, limit)
}

// Folders lists the folders in the one with an index, largest first. The top is 0.
func (r *Review) Folders(ctx context.Context, view string, folder, from, limit int) (FolderList, error) {
	question := r.request("folders").text("view", view).number("folder", int64(folder))
	own, err := ask[FolderList](ctx, r, slices.Clone(question).number("limit", 1))
	if err == nil {
		own.List, err = askList[Folder](ctx, r, question, from, limit)
	}
	return own, err
}

// Remaining has an item for each file, and up to 5,000 at once.
func (r *Review) Remaining(ctx context.Context, view string, from, limit int) (List[Remaining], error) {
	return askList[Remaining](ctx, r, r.request("remaining").text("view", view), from, limit)
}

// Marks describes the unified rows from a place up to end.
func (r *Review) Marks(ctx context.Context, place Position, end int64) (Marks, error) {
	return ask[Marks](ctx, r, r.requestAt("marks", place).number("end", end))
}

// askList goes on where the engine ends a list early, which it does rather than start again for each missing block.
func askList[T any](ctx context.Context, r *Review, question request, from, limit int) (List[T], error) {
	list := List[T]{Items: []T{}}
	for {
		part, err := ask[struct {
			List[T]
			Short bool
		}](ctx, r, slices.Clone(question).number("from", int64(from)).number("limit", int64(limit)))
		list.Items, list.Total = append(list.Items, part.Items...), part.Total
		if err != nil || !part.Short {
			return list, err
		}
		from, limit = from+len(part.Items), max(limit-len(part.Items), 0)
	}
}

// EachRawRun passes on all items of a list, some at a time, as the text between the brackets of its JSON. It does not
// decode them, which would cost a good part of an analysis.
func (r *Review) EachRawRun(ctx context.Context, operation, view string, use func(items []byte) error) error {
	const start, end = `"items":[`, `],`
	var rest struct{ Total, Next int }
	for first := true; first || rest.Next < rest.Total; first = false {
		question := r.request(operation).text("view", view).number("from", int64(rest.Next))
		err := r.read(ctx, question, func(result []byte) error {
			itemsEnd := bytes.LastIndex(result, []byte(end)) // only numbers and a flag follow
			if err := decode(append([]byte("{"), result[itemsEnd+len(end):]...), &rest); err != nil {
				return err
			}
			if !first {
				if err := use([]byte(",")); err != nil {
					return err
				}
			}
			return use(result[bytes.Index(result, []byte(start))+len(start) : itemsEnd])
		})
		if err != nil {
			return err
		}
	}
	return nil
}
