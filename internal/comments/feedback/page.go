package feedback

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/quire-review/quire/internal/model"
)

const (
	// pageComments keeps a receipt short enough for a model to copy.
	pageComments = 20
	markLetters  = 7
	// leastPart is in bytes. It makes paging advance whatever the limit.
	leastPart = 256
)

// Page is what an agent gets at once.
type Page struct {
	Comments []Entry `json:"comments"`
	// Remaining counts the comments after these.
	Remaining int `json:"remaining"`
	// Verdict is that of the last comment which has one that is not stale. Only commands set it.
	Verdict model.Verdict `json:"verdict,omitempty"`
	// Receipt stands for this page. Whoever shows it has got the page.
	Receipt Receipt `json:"receipt,omitempty"`
	// Whole names the comments that end on this page.
	Whole []model.Receipt `json:"-"`
}

// More reports whether another page follows.
func (p Page) More() bool {
	return p.Remaining > 0 || len(p.Comments) > len(p.Whole)
}

// A Receipt holds a mark for each comment that ends on a page, or a mark and an offset for one that goes on.
// It needs no memory on a server, and covers no comment that was changed since.
type Receipt string

func markOf(r model.Remark) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%v %v", r.Receipt, r.Earlier))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:markLetters])
}

// Covered returns those of the waiting comments that the receipt's page brought to their end.
func (r Receipt) Covered(waiting []model.Remark) (covered []model.Receipt) {
	marks := strings.Split(string(r), ".")
	for _, remark := range waiting {
		if slices.Contains(marks, markOf(remark)) {
			covered = append(covered, remark.Receipt)
		}
	}
	return covered
}

// With returns a receipt that covers what either of two covers.
func (r Receipt) With(other Receipt) Receipt {
	return Receipt(strings.TrimPrefix(string(r+"."+other), "."))
}

// offsetIn returns how much of a comment the receipt's page and those before it have held.
func (r Receipt) offsetIn(remark model.Remark) int {
	digits, found := strings.CutPrefix(string(r), markOf(remark)+"-")
	offset, err := strconv.ParseUint(digits, 10, 31)
	if !found || err != nil {
		return 0
	}
	return int(offset)
}

// All returns one page with no limit.
func All(waiting model.Feedback) Page {
	page := Page{Comments: []Entry{}, Remaining: waiting.Remaining}
	for _, remark := range waiting.Comments {
		page.Comments = append(page.Comments, entryOf(remark))
		page.Whole = append(page.Whole, remark.Receipt)
	}
	return page
}

// Next returns the longest page that fits. It goes on within a comment that the page of after had cut.
func Next(waiting model.Feedback, after Receipt, fits func(Page) bool) Page {
	remarks := slices.Clone(waiting.Comments)
	if i := slices.IndexFunc(remarks, func(r model.Remark) bool { return after.offsetIn(r) > 0 }); i > 0 {
		remarks[0], remarks[i] = remarks[i], remarks[0]
	}
	page := Page{Comments: []Entry{}, Remaining: len(remarks) + waiting.Remaining}
	for _, remark := range remarks[:min(len(remarks), pageComments)] {
		whole, from := entryOf(remark), after.offsetIn(remark)
		upTo := func(end int) Page { return page.with(remark, whole.part(from, end), end) }
		if longer := upTo(whole.length()); fits(longer) {
			page = longer
			continue
		}
		if len(page.Comments) > 0 {
			break
		}
		tooLong := sort.Search(whole.length()-from, func(size int) bool { return !fits(upTo(from + size)) })
		return upTo(from + max(tooLong-1, leastPart))
	}
	return page
}

func (p Page) with(remark model.Remark, part Entry, end int) Page {
	p.Comments = append(slices.Clip(p.Comments), part)
	p.Remaining--
	if part.Cut {
		p.Receipt = Receipt(fmt.Sprint(markOf(remark), "-", end))
		return p
	}
	p.Whole = append(slices.Clip(p.Whole), remark.Receipt)
	p.Receipt = p.Receipt.With(Receipt(markOf(remark)))
	return p
}
