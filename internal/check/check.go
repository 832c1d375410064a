// Package check turns the hints of an analysis into findings that can stop a build, and writes them for people and
// for CI systems.
package check

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/sides"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/patterns"
)

const (
	// unchecked is the rule for a part of a change that the hints could not read. It fails every gate.
	unchecked = "unchecked"
	// exceptionsRule is the rule for a change to the list of exceptions.
	exceptionsRule = "exceptions"
)

// Rules returns the names of the rules, the most pressing first.
func Rules() []string {
	names := []string{unchecked}
	for name := range patterns.HintRules {
		names = append(names, name)
	}
	return names
}

// ParseRules reads lists of rules that are separated by commas.
func ParseRules(lists ...string) (rules []string, err error) {
	known := Rules()
	for _, list := range lists {
		for name := range strings.SplitSeq(list, ",") {
			if name = strings.TrimSpace(name); !slices.Contains(known, name) {
				return nil, fmt.Errorf("%.50q is not a rule; the rules are %s", name, strings.Join(known, ", "))
			}
			rules = append(rules, name)
		}
	}
	return rules, nil
}

// Finding is a hint, or something that was not checked. Path is empty if it is about the whole change, and Line is nil
// if it is about a whole file.
type Finding struct {
	Rule   string `json:"rule"`
	Path   string `json:"path"`
	Side   string `json:"side"`
	Line   *int64 `json:"line"`
	Reason string `json:"reason"`
	Fails  bool   `json:"fails"`
	File   *int   `json:"file"`
	Offset *int64 `json:"offset"`
	// Exception is the one that excuses it, if any.
	Exception *Exception `json:"exception,omitempty"`

	// newLine is where the finding stands in the new file, or 0. For a deleted line, placeOnNewSide sets it.
	newLine int64
}

// Totals counts all findings of a report. Findings includes the failing ones, but not the excepted.
type Totals struct {
	Findings int `json:"findings"`
	Failing  int `json:"failing"`
	Excepted int `json:"excepted"`
}

// Report is the outcome of a check, with the failing findings first.
type Report struct {
	Totals   Totals    `json:"totals"`
	Findings []Finding `json:"findings"`
	Excepted []Finding `json:"excepted"`
	// ExceptionsError says what is wrong with the list of exceptions, at the base or in the change.
	ExceptionsError string  `json:"exceptions_error"`
	NextCursor      *string `json:"next_cursor"`

	view *sides.View
}

// Options say what to check.
type Options struct {
	View   string
	FailOn []string
	// Exceptions, if not nil, are used in place of those that the archive has from the base.
	Exceptions *Exceptions
}

// Run checks an archive whose analysis this host has made.
func Run(ctx context.Context, d *driver.Driver, analysed driver.Source, options Options) (*Report, error) {
	opened, err := archive.Open(analysed.Bytes, analysed.Size)
	if err != nil {
		return nil, driver.Classify(err)
	}
	r := &Report{Findings: []Finding{}, Excepted: []Finding{}}
	if r.view, err = sides.Open(opened, options.View); err != nil {
		return nil, driver.Classify(err)
	}
	found, err := findUnchecked(r.view)
	if err != nil {
		return nil, driver.Classify(err)
	}
	hinted, err := readHints(ctx, d.Open(analysed), options.View)
	if err != nil {
		return nil, err
	}
	exceptions, err := r.loadExceptions(options.Exceptions, hinted)
	if err != nil {
		return nil, driver.Classify(err)
	}
	for _, f := range append(found, hinted...) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if f.Exception = exceptions.find(&f); f.Exception != nil {
			r.Excepted = append(r.Excepted, f)
			continue
		}
		f.Fails = slices.Contains(options.FailOn, f.Rule) || f.Rule == unchecked && len(options.FailOn) > 0
		r.Findings = append(r.Findings, f)
	}
	r.putFailingFirst()
	return r, nil
}

func (r *Report) putFailingFirst() {
	failing := slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return !f.Fails })
	r.Findings = append(failing, slices.DeleteFunc(r.Findings, func(f Finding) bool { return f.Fails })...)
	r.Totals = Totals{Findings: len(r.Findings), Failing: len(failing), Excepted: len(r.Excepted)}
}

// readHints follows a rule's last hint with a finding that no exception covers, if there may be more than are listed.
func readHints(ctx context.Context, reader *driver.Review, view string) (found []Finding, err error) {
	counts := map[string]int{}
	for from := 0; ; {
		list, err := reader.Hints(ctx, view, from, 0)
		if err != nil || len(list.Items) == 0 {
			return found, err
		}
		from += len(list.Items)
		for _, hint := range list.Items {
			found = append(found, findingOf(hint))
			if counts[hint.Rule]++; counts[hint.Rule] == patterns.MaxHints {
				reason := fmt.Sprintf("Only the first %d findings of this rule are known", patterns.MaxHints)
				found = append(found, Finding{Rule: hint.Rule, Side: "after", Reason: reason})
			}
		}
	}
}

func findingOf(h driver.Hint) Finding {
	f := Finding{
		Rule:   h.Rule,
		Path:   h.Path,
		Side:   "after",
		Line:   h.Line,
		Reason: h.Reason,
		File:   &h.File,
		Offset: h.Offset,
	}
	if h.Side != nil {
		f.Side = *h.Side
	}
	if h.Line != nil && f.Side == "after" {
		f.newLine = *h.Line
	}
	return f
}

func findUnchecked(view *sides.View) (found []Finding, err error) {
	add := func(reason string) { found = append(found, Finding{Rule: unchecked, Side: "after", Reason: reason}) }
	if view.Info.Truncated || view.Info.PreviewOnly {
		add("The source of this review cut its patch short")
	}
	if n := view.Info.HiddenFiles; n > 0 {
		add(fmt.Sprintf("The source of this review did not list %s", count(n, "changed file")))
	}
	for _, warning := range view.Patch.Summary.Warnings {
		add("The patch is damaged: " + warning)
	}
	for i := range view.Patch.Summary.Files {
		file, err := view.Patch.File(i)
		if err != nil {
			return nil, err
		}
		if reason := whyUnread(&file); reason != "" {
			found = append(found, Finding{Rule: unchecked, Path: file.Path, Side: "after", Reason: reason, File: &i})
		}
	}
	return found, nil
}

func whyUnread(file *diff.File) string {
	switch {
	case file.Omitted != "":
		return "Left out: " + file.Omitted
	case file.Binary && file.Status != diff.Deleted && patterns.IsSource(file.Path):
		return "Source file that the patch has only as binary"
	}
	return ""
}

// Page returns the report with up to limit items of each list, from a position on.
func (r *Report) Page(from, limit int) *Report {
	cut := func(all []Finding) []Finding { return all[min(from, len(all)):min(from+limit, len(all))] }
	page := *r
	page.Findings, page.Excepted = cut(r.Findings), cut(r.Excepted)
	if max(len(r.Findings), len(r.Excepted)) > from+limit {
		page.NextCursor = new(strconv.Itoa(from + limit))
	}
	return &page
}
