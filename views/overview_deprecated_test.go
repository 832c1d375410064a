package views

import (
	"strings"
	"testing"
)

func TestDeprecatedFieldsAreDrawn(t *testing.T) {
	t.Parallel()
	pattern := Pattern{
		Count: 7, Files: 2, Label: "old → new",
		Shown:  Edit{Rows: "<i>shown</i>", More: 3},
		Near:   Paged[Edit]{Items: []Edit{{Rows: "<i>near</i>"}}, Total: 1},
		Places: Paged[Spot]{Items: []Spot{{Path: "place.go", Line: 4}}, Total: 7},
	}
	overview := Overview{
		Patterns: Paged[Pattern]{Items: []Pattern{pattern}, Total: 1},
		Unique:   Paged[Edit]{Items: []Edit{{Rows: "<i>unique</i>"}}, Total: 1},
	}
	var page strings.Builder
	if err := OverviewPage(&overview, Assets{}).Render(t.Context(), &page); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"7 places in 2 files", "old → new", "<i>shown</i>", "3 more lines", "<i>near</i>", "place.go:4", "<i>unique</i>",
	} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}
