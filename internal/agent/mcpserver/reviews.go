package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
)

const defaultReviews, maxReviews = 10, 50

func (t *tools) addReviewTools() {
	addAPITool(t, t.listReviews, reads.tool("list_reviews", "List reviews",
		"Lists published reviews, newest first, with their summaries, views and totals."))
	addAPITool(t, listFiles, reads.tool("list_review_files", "List a review's files",
		"Lists the changed files of a review, with status and line counts. Go on from next_offset until it is "+
			"null."))
	addAPITool(t, readPage, reads.tool("read_review_page", "Read a page of a file's diff",
		"Reads some rows of one file's diff. Go on from next_offset until it is null. A row that is cut has "+
			"rest: the offset and text_offset that give its next part."))
}

type reviewsInput struct {
	Room       string `json:"room_id,omitempty" jsonschema:"only this room; by default every room you may see"`
	Worker     string `json:"worker_id,omitempty" jsonschema:"only this agent"`
	Repository string `json:"repository,omitempty" jsonschema:"only this repository"`
	Limit      uint16 `json:"limit,omitempty" jsonschema:"10 by default, at most 50"`
	Cursor     string `json:"cursor,omitempty" jsonschema:"next_cursor of the previous call"`
}

type reviewsOutput struct {
	Reviews    []card  `json:"reviews"`
	NextCursor *string `json:"next_cursor"`
}

type card struct {
	ID         string       `json:"id"`
	URL        string       `json:"url"`
	Open       string       `json:"open,omitempty"`
	Room       string       `json:"room_id"`
	Worker     string       `json:"worker_id"`
	Repository string       `json:"repository"`
	Summary    string       `json:"summary"`
	CreatedAt  time.Time    `json:"created_at"`
	Status     string       `json:"status"`
	Views      []viewTotals `json:"views"`
	Notes      []string     `json:"notes,omitempty"`
}

type viewTotals struct {
	Name  string `json:"name"`
	State string `json:"state,omitempty"`
	model.Totals
}

func (t *tools) cardOf(r model.Review) card {
	c := card{
		ID: r.ID, URL: r.URL, Open: t.openCommand(r.ID), Room: r.Room, Worker: r.Agent, Repository: r.Repository,
		Summary: clip(r.Summary), CreatedAt: r.CreatedAt, Status: r.Status, Notes: clipAll(r.Notes),
	}
	for _, view := range r.Views {
		c.Views = append(c.Views, viewTotals{Name: view.Name, State: view.State, Totals: view.Totals})
	}
	return c
}

func (t *tools) listReviews(ctx context.Context, c *client.Client, in reviewsInput) (reviewsOutput, error) {
	limit := min(cmp.Or(int(in.Limit), defaultReviews), maxReviews)
	filter := client.Filter{Room: in.Room, Agent: in.Worker, Repository: in.Repository, Limit: limit, Cursor: in.Cursor}
	list, err := c.Reviews(ctx, filter)
	cards := make([]card, len(list.Reviews))
	for i, review := range list.Reviews {
		cards[i] = t.cardOf(review)
	}
	if fitting := len(fit(cards)); fitting < min(len(cards), limit) {
		in.Limit = uint16(fitting) // only the server can make the cursor of a shorter list
		return t.listReviews(ctx, c, in)
	}
	return reviewsOutput{Reviews: cards, NextCursor: list.NextCursor}, err
}

type viewInput struct {
	Review string `json:"review_id" jsonschema:"the id of a review"`
	View   string `json:"view,omitempty" jsonschema:"of a captured turn: contribution (that turn, the default) or workspace (everything since the base revision)"`
}

type filesInput struct {
	viewInput
	Offset uint32 `json:"offset,omitempty" jsonschema:"next_offset of the previous call"`
}

type filesOutput struct {
	Files      []numberedFile `json:"files"`
	Total      int            `json:"total"`
	Additions  int64          `json:"additions"`
	Deletions  int64          `json:"deletions"`
	Warnings   []string       `json:"warnings,omitempty"`
	NextOffset *int           `json:"next_offset"`
}

type numberedFile struct {
	File int `json:"file"`
	model.ListedFile
}

func listFiles(ctx context.Context, c *client.Client, in filesInput) (filesOutput, error) {
	from := int(in.Offset)
	list, err := c.Files(ctx, in.Review, in.View, strconv.Itoa(from))
	files := make([]numberedFile, len(list.Files))
	for i, file := range list.Files {
		files[i] = numberedFile{File: from + i, ListedFile: file}
	}
	files = fit(files)
	return filesOutput{
		Files: files, Total: list.Total, Additions: list.Additions, Deletions: list.Deletions,
		Warnings: clipAll(list.Warnings), NextOffset: nextOffset(from+len(files), list.Total),
	}, err
}

type pageInput struct {
	viewInput
	Path       string  `json:"path,omitempty" jsonschema:"the file's path"`
	File       *uint32 `json:"file,omitempty" jsonschema:"instead of path: the file's number in list_review_files, for a path that occurs several times"`
	Offset     int64   `json:"offset,omitempty" jsonschema:"the first row, from 0"`
	TextOffset int64   `json:"text_offset,omitempty" jsonschema:"reads on in the one row at offset"`
	Readable   bool    `json:"readable,omitempty" jsonschema:"a notebook by cell, rendered Markdown, the changed parts of very long lines, or UTF-16 as text; offset then counts its rows"`
}

type pageOutput struct {
	Lines      []line `json:"lines"`
	NextOffset *int64 `json:"next_offset"`
	// Included is false for a file whose text is not in the review.
	Included bool `json:"included"`
	// RawBecause says why a file that was asked for as readable is not.
	RawBecause string `json:"raw_because,omitempty"`
}

type line struct {
	Kind   string `json:"kind"`
	Before *int64 `json:"before,omitempty"`
	After  *int64 `json:"after,omitempty"`
	Text   string `json:"text"`
	Rest   *rest  `json:"rest,omitempty"`
}

type rest struct {
	Offset     int64 `json:"offset"`
	TextOffset int64 `json:"text_offset"`
}

func readPage(ctx context.Context, c *client.Client, in pageInput) (pageOutput, error) {
	at := driver.Position{View: in.View, Path: in.Path, Offset: in.Offset, TextOffset: in.TextOffset}
	at.SingleLine = in.TextOffset > 0
	if in.File != nil {
		at.Path, at.File = "", int(*in.File)
	} else if in.Path == "" {
		return pageOutput{}, errors.New("name a file with path or file; list_review_files gives both")
	}
	if in.Readable {
		return readReadable(ctx, c, in.Review, at)
	}
	page, err := c.Page(ctx, in.Review, at)
	if err != nil {
		return pageOutput{}, err
	}
	return cutPage(page, in.Offset)
}

// cutPage shortens a page of the API, which starts at offset, to what a model should get at once.
func cutPage(text json.RawMessage, offset int64) (pageOutput, error) {
	var page struct {
		Lines []struct {
			line
			NextTextOffset *int64
		}
		NextOffset *int64
		Included   bool
	}
	err := json.Unmarshal(text, &page)
	lines := make([]line, len(page.Lines))
	for i, row := range page.Lines {
		lines[i] = row.line
		if row.NextTextOffset != nil {
			lines[i].Rest = &rest{Offset: offset + int64(i), TextOffset: *row.NextTextOffset}
		}
	}
	lines = fit(lines)
	if len(lines) < len(page.Lines) {
		page.NextOffset = new(offset + int64(len(lines)))
	}
	return pageOutput{Lines: lines, NextOffset: page.NextOffset, Included: page.Included}, err
}
