package mcpserver

import (
	"cmp"
	"context"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/shared/search"
)

const defaultMatches, maxMatches = 50, 200

func (t *tools) addSearchTool() {
	addAPITool(t, searchReview, reads.tool("search_review", "Search a review",
		"Finds the added, deleted and context lines of a review that hold a text. Go on from next_cursor until "+
			"it is null, also after an empty list. A match's file and offset lead to it in read_review_page."))
}

type searchInput struct {
	viewInput
	Text       string `json:"text" jsonschema:"what to find within one line"`
	Regexp     bool   `json:"regexp,omitempty" jsonschema:"read text as a regular expression, in RE2 syntax"`
	IgnoreCase bool   `json:"ignore_case,omitempty" jsonschema:"match letters in either case"`
	Added      bool   `json:"added,omitempty" jsonschema:"only added lines"`
	Deleted    bool   `json:"deleted,omitempty" jsonschema:"only deleted lines; with added, both"`
	Limit      uint16 `json:"limit,omitempty" jsonschema:"50 by default, at most 200"`
	Cursor     string `json:"cursor,omitempty" jsonschema:"next_cursor of the previous call"`
}

type searchOutput struct {
	Matches    []match `json:"matches"`
	NextCursor *string `json:"next_cursor"`
}

type match struct {
	Path   string `json:"path"`
	File   int    `json:"file"`
	Offset int64  `json:"offset"`
	line
	// These are given when Text is only an excerpt.
	TextOffset int64 `json:"text_offset,omitempty"`
	TextLength int64 `json:"text_length,omitempty"`
}

func searchReview(ctx context.Context, c *client.Client, in searchInput) (searchOutput, error) {
	q := search.Query{Text: in.Text, Regexp: in.Regexp, IgnoreCase: in.IgnoreCase, Added: in.Added, Deleted: in.Deleted}
	limit := min(cmp.Or(int(in.Limit), defaultMatches), maxMatches)
	found, err := c.Search(ctx, in.Review, in.View, q, limit, in.Cursor)
	matches := make([]match, len(found.Matches))
	for i, m := range found.Matches {
		matches[i] = match{Path: m.Path, File: m.File, Offset: m.Offset}
		matches[i].line = line{Kind: m.Kind, Before: m.Before, After: m.After, Text: m.Text}
		if before, after := m.Cut(); before || after {
			matches[i].TextOffset, matches[i].TextLength = m.TextOffset, m.TextLength
		}
	}
	if fitting := len(fit(matches)); fitting < len(matches) {
		in.Limit = uint16(fitting) // only the server can make the cursor of a shorter list
		return searchReview(ctx, c, in)
	}
	return searchOutput{Matches: matches, NextCursor: found.NextCursor}, err
}
