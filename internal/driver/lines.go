package driver

import "context"

// Line is a line of one side of a file.
type Line struct {
	Line int64 `json:"line"`
	// Offset is its unified row, or the nearest one for a line that is Outside every hunk.
	Offset  int64  `json:"offset"`
	Outside bool   `json:"outside"`
	Kind    string `json:"kind"`
	Text    string `json:"text"`
	// Size is set, to the bytes of the whole line, where Text is only its start.
	Size int64 `json:"size"`
}

// Lines is a stretch of one side of a file. It lacks the lines that are neither in a hunk nor in stored contents.
type Lines struct {
	Lines []Line `json:"lines"`
	// Whole says that the archive has every line of the file.
	Whole bool `json:"whole"`
	// Next is the line to go on from if the stretch was too much for one call, or 0.
	Next int64 `json:"next"`
}

// Lines returns the lines of the file of a place by their numbers, from one up to another.
func (r *Review) Lines(ctx context.Context, place Position, before bool, from, to int64) (Lines, error) {
	question := r.requestAt("lines", place).textIf(before, "side", "before")
	return ask[Lines](ctx, r, question.number("from", from).number("to", to))
}

// Key names the bytes of the archive.
func (r *Review) Key() string { return r.source.Key }
