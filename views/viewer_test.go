package views

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

func TestPageSaysWhatIsMissingAndKeepsTextAsText(t *testing.T) {
	const markup = "\"></title><img>\xff"
	review := &Review{
		Title: markup, Summary: markup, Notes: []string{"note " + markup},
		View: archive.View{
			Name: archive.Workspace, State: archive.StateUnavailable, Reason: "reason " + markup, Branch: markup,
			Truncated: true, PreviewOnly: true, HiddenFiles: 1200,
		},
		Totals: diff.Summary{Omitted: 1, Warnings: []string{"warning " + markup}},
		Tabs:   []Tab{{View: archive.Contribution, Link: "/first"}, {View: archive.Workspace, Link: "/second"}},
	}
	var page strings.Builder
	if err := ReviewPage(review, Assets{}).Render(t.Context(), &page); err != nil {
		t.Fatal(err)
	}
	got := page.String()
	if strings.Contains(got, "<img>") || !utf8.ValidString(got) {
		t.Errorf("markup or invalid bytes reached the page: %s", got)
	}
	for _, want := range []string{
		"cut this patch short", "This is a preview", "1,200 changed files", "1 listed file ", "unavailable",
		`note "&gt;`, `reason "&gt;`, `warning "&gt;`,
		`<a href="/first">This turn`, `<a href="/second" aria-current="page">Whole workspace`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the page lacks %q: %s", want, got)
		}
	}
}
