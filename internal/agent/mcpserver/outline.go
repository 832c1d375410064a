package mcpserver

import (
	"context"
	"fmt"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/explain/outline"
)

func (t *tools) addOutlineTool() {
	addAPITool(t, readOutline, reads.tool("read_review_outline", "Read the outline of a review",
		"Lists the functions, methods, types and constants that were added, removed, renamed, moved or changed, in an "+
			"order to read. The list first has those to check first: removed or re-signed ones whose uses were not "+
			"touched, and new code that no test mentions. Give a name to get its uses, also in files that did not "+
			"change. Go on from next_offset until it is null. A file and offset lead to the rows in read_review_page."))
}

type outlineInput struct {
	viewInput
	List   string `json:"list,omitempty" jsonschema:"symbols (the default), first, or order for the files alone"`
	Name   string `json:"name,omitempty" jsonschema:"only the symbols with this bare name, with their uses"`
	Offset uint32 `json:"offset,omitempty" jsonschema:"next_offset of the previous call"`
}

type outlineOutput struct {
	Symbols    []briefSymbol `json:"symbols,omitempty"`
	Order      []orderedFile `json:"order,omitempty"`
	Total      int           `json:"total"`
	ToCheck    int           `json:"to_check_first"`
	Notes      []string      `json:"notes"`
	NextOffset *int          `json:"next_offset"`
}

// A briefSymbol leaves out what is empty, so that more fit a result.
type briefSymbol struct {
	Path     string        `json:"path"`
	Line     int           `json:"line"`
	Name     string        `json:"name"`
	Kind     string        `json:"kind"`
	Change   string        `json:"change"`
	Origin   string        `json:"origin,omitempty"`
	Before   string        `json:"before,omitempty"`
	After    string        `json:"after,omitempty"`
	Reason   string        `json:"reason,omitempty"`
	File     int           `json:"file"`
	Offset   int64         `json:"offset"`
	UseCount int           `json:"use_count"`
	Uses     []outline.Use `json:"uses,omitempty"`
}

type orderedFile struct {
	Group string `json:"group"`
	outline.Entry
}

func readOutline(ctx context.Context, c *client.Client, in outlineInput) (out outlineOutput, err error) {
	if in.List != "" && in.List != "symbols" && in.List != "first" && in.List != "order" {
		return out, fmt.Errorf("list must be symbols, first or order, and not %q", in.List)
	}
	found, err := c.Outline(ctx, in.Review, in.View)
	if err != nil {
		return out, err
	}
	out = outlineOutput{ToCheck: len(found.First), Notes: found.Notes}
	if in.List == "order" {
		files := orderedFiles(found.Order)
		out.Total, out.Order = len(files), fit(files[min(int(in.Offset), len(files)):])
	} else {
		symbols := briefSymbols(found, in)
		out.Total, out.Symbols = len(symbols), fit(symbols[min(int(in.Offset), len(symbols)):])
	}
	out.NextOffset = nextOffset(int(in.Offset)+len(out.Order)+len(out.Symbols), out.Total)
	return out, nil
}

func orderedFiles(groups []outline.Group) (files []orderedFile) {
	for _, group := range groups {
		for _, entry := range group.Files {
			files = append(files, orderedFile{group.Title, entry})
		}
	}
	return files
}

func briefSymbols(found outline.Outline, in outlineInput) (brief []briefSymbol) {
	symbols := found.Symbols
	if in.List == "first" {
		symbols = nil
		for _, concern := range outline.Concerns {
			symbols = append(symbols, found.Concerning(concern)...)
		}
	}
	for _, s := range symbols {
		if in.Name != "" && s.Name != in.Name && (s.PreviousName == nil || *s.PreviousName != in.Name) {
			continue
		}
		b := briefSymbol{
			Path: s.Path, Line: s.Line, Name: s.Title(), Kind: s.Kind, Change: s.Change, Origin: s.Origin,
			Reason: s.Reason, File: s.File, Offset: s.Offset, UseCount: s.UseCount,
		}
		if s.Change == outline.Signature || in.Name != "" {
			b.Before, b.After = s.Before, s.After
		}
		if in.Name != "" {
			b.Uses = s.Uses
		}
		brief = append(brief, b)
	}
	return brief
}
