package driver

import (
	"context"
	"encoding/json"
)

// RawList reads the list of the analysis that an operation gives, for a caller who only passes its items on.
func (r *Review) RawList(ctx context.Context, operation, view string, from, limit int) (List[json.RawMessage], error) {
	return askList[json.RawMessage](ctx, r, r.request(operation).text("view", view), from, limit)
}
