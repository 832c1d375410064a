package anchor

import (
	"context"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/engine"
)

// Adopt anchors a thread from a forge, which may have been begun on other code than a review has. A line's number
// counts only if its text agrees. Otherwise the lines are looked for, and if they are gone the thread is outdated.
func Adopt(ctx context.Context, review *driver.Review, thread model.ForgeThread) (Anchor, error) {
	quoted := fromQuote(thread)
	direct, _, err := Take(ctx, review, thread.Location)
	if err != nil && !model.HasCode(err, model.CodeBadRequest) {
		return direct, err
	}
	if err == nil && (len(quoted.Quote) == 0 || quoted.agreesWith(&direct, thread.Tracked)) {
		return direct, nil
	}
	if len(quoted.Quote) == 0 {
		return quoted, nil
	}
	found, err := Find(ctx, review, "", []Anchor{quoted})
	if err != nil || !found[0].stands() {
		return quoted, err
	}
	moved, _, err := Take(ctx, review, found[0].Place.Location)
	return moved, err
}

// fromQuote makes an anchor of no more than the forge has kept. Without lines it is on the whole file.
func fromQuote(thread model.ForgeThread) (a Anchor) {
	a.Place.Path = thread.Path
	const maxQuoted = 100
	count := min(int64(len(thread.Lines)), thread.EndLine, maxQuoted+neighbours)
	if count <= 0 {
		return a
	}
	s := span{first: max(thread.Line, thread.EndLine-min(count, maxQuoted)+1), last: thread.EndLine}
	t := &fileLines{keys: map[int64]key{}, numbers: map[key][]int64{}}
	t.add(0, fileStart)
	for i, line := range thread.Lines[int64(len(thread.Lines))-count:] {
		line.Line = s.last - count + 1 + int64(i)
		t.add(line.Line, keyOf(&driver.Line{Text: line.Text}))
		if line.Line >= s.first {
			line.Text = engine.QuoteLine(strings.ToValidUTF8(line.Text, "\uFFFD"), 0)
			a.Quote = append(a.Quote, line)
		}
	}
	a.Place.Side, a.Place.Line, a.Place.EndLine = thread.Side, s.first, s.last
	a.Pattern = newPattern(t, s, a.Quote)
	return a
}

// agreesWith reports whether another anchor ends in the same line. Unless the forge has tracked that line, those that
// are known above it must agree too, since one such as "}" tells little.
func (a *Anchor) agreesWith(other *Anchor, tracked bool) bool {
	upwards := func(p linePattern) []key {
		lines := slices.Clone(p.Lines)
		slices.Reverse(lines)
		return append(lines, p.Above...)
	}
	own, others := upwards(a.Pattern), upwards(other.Pattern)
	if tracked {
		return own[0] == others[0]
	}
	for i := range min(len(own), len(others)) {
		if own[i] != unknown && others[i] != unknown && own[i] != others[i] {
			return false
		}
	}
	return true
}
