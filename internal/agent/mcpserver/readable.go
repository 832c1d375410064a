package mcpserver

import (
	"context"
	"errors"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/driver"
)

// readReadable gives a page of a file's readable form, or else of its raw rows with the reason.
func readReadable(ctx context.Context, c *client.Client, id string, at driver.Position) (pageOutput, error) {
	if at.Offset < 0 || at.TextOffset != 0 {
		return pageOutput{}, errors.New("with readable, offset cannot be negative and text_offset does not apply")
	}
	form, err := c.Readable(ctx, id, at)
	if err != nil {
		return pageOutput{}, err
	}
	if form.Reason != "" {
		page, err := c.Page(ctx, id, at)
		if err != nil {
			return pageOutput{}, err
		}
		raw, err := cutPage(page, at.Offset)
		raw.RawBecause = form.Reason
		return raw, err
	}
	rows := form.Rows()
	var lines []line
	for _, row := range rows[min(at.Offset, int64(len(rows))):] {
		lines = append(lines, line{Kind: row.Kind, Before: row.Before, After: row.After, Text: row.Text})
	}
	out := pageOutput{Lines: fit(lines), Included: true}
	if len(out.Lines) < len(lines) {
		out.NextOffset = new(at.Offset + int64(len(out.Lines)))
	}
	return out, nil
}
