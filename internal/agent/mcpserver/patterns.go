package mcpserver

import (
	"context"

	"github.com/quire-review/quire/internal/client"
)

// reportItems is about as many edits as fit a result.
const reportItems = 80

func (t *tools) addPatternsTool() {
	addAPITool(t, listPatterns, reads.tool("list_review_patterns", "List what is left to read of a review",
		"Start here on a large review. totals.summary sums it up, and to_read has the lines that need reading, "+
			"most pressing first, each with its reason. The rest is generated, moved, or explained by patterns: "+
			"formatting, import order, renames and rewrites. Also gives the unique edits that are in no pattern, "+
			"hints at what to read first, and folders. Each list goes on from next_cursor until it is null. A file "+
			"and offset lead to the rows in read_review_page."))
}

type patternsInput struct {
	viewInput
	Pattern *uint32 `json:"pattern,omitempty" jsonschema:"the index of a pattern, to list its places instead"`
	Cursor  string  `json:"cursor,omitempty" jsonschema:"next_cursor of the previous call"`
}

func listPatterns(ctx context.Context, c *client.Client, in patternsInput) (any, error) {
	return fittingPage(func(limit int) (any, error) {
		if in.Pattern == nil {
			return c.Patterns(ctx, in.Review, in.View, limit, in.Cursor)
		}
		return c.Places(ctx, in.Review, in.View, int(*in.Pattern), limit, in.Cursor)
	})
}

// fittingPage asks again for fewer items until they fit, since only the server can make the cursor of shorter lists.
func fittingPage(read func(limit int) (any, error)) (any, error) {
	for limit := reportItems; ; {
		out, err := read(limit)
		size := encodedSize(out)
		if err != nil || size <= listBytes || limit == 1 {
			return out, err
		}
		limit = max(min(limit*listBytes/size, limit*3/4), 1)
	}
}
