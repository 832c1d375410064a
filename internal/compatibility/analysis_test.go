package compatibility_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/report"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/patterns"
)

// outdated reports whether the recorded reply came from an analysis that a server now makes again.
func (a answer) outdated() bool {
	path, _, _ := strings.Cut(a.Path, "?")
	fromAnalysis := strings.HasSuffix(path, "/patterns") || strings.HasSuffix(path, "/analysis")
	return fromAnalysis && a.Status == 200 && a.Rules < patterns.Rules
}

// checkAnalysedAgain checks what holds of an outdated answer under any rules, and returns the reply.
func (s site) checkAnalysedAgain(t *testing.T, want answer) string {
	t.Helper()
	review := want.Path[:strings.LastIndexByte(want.Path, '/')]
	s.ask(t, answer{Method: "GET", Path: review + "/patterns"}) // waits, which /analysis does not
	reply := s.ask(t, want)
	switch {
	case reply.Code != want.Status:
		t.Errorf("%s: got %d %.200q, want %d", want.Path, reply.Code, reply.Body, want.Status)
	case want.JSON != nil:
		checkReport(t, want.Path, reply.Body.Bytes(), encode(t, want.JSON))
	default:
		stored := s.ask(t, answer{Method: "GET", Path: review + "/archive"}).Body.Bytes()
		download := s.ask(t, answer{Method: "GET", Path: review + "/archive?analysis=true"}).Body.Bytes()
		if !slices.Equal(download, slices.Concat(stored, reply.Body.Bytes())) {
			t.Errorf("%s: the download is not the archive and this", want.Path)
		}
		checkCurrent(t, want.Path, download)
	}
	return reply.Body.String()
}

// checkCurrent checks that an archive holds the analysis that this release derives.
func checkCurrent(t *testing.T, at string, packed []byte) {
	t.Helper()
	d, source := driver.New(driver.Native()), patchtest.Source(packed)
	_, err := d.Open(source).Overview(t.Context(), "")
	must(t, err)
	if unchecked, err := pack.CheckAnalysis(t.Context(), d, source); len(unchecked) > 0 || err != nil {
		t.Errorf("%s: got an analysis by other rules for %v, and %v", at, unchecked, err)
	}
}

func checkReport(t *testing.T, at string, reply, recorded []byte) {
	t.Helper()
	got, want := decodeReport(t, at, reply), decodeReport(t, at, recorded)
	if !got.Totals.Current {
		t.Errorf("%s: the analysis is not current", at)
	}
	listed := len(got.Unique)
	for _, pattern := range got.Patterns {
		listed += pattern.Count
	}
	for name, numbers := range map[string][2]int{
		"edits":           {got.Edits, want.Edits},
		"totals.edits":    {got.Totals.Edits, want.Edits},
		"listed edits":    {listed, want.Edits},
		"totals.files":    {got.Totals.Files, want.Totals.Files},
		"changed lines":   {changedLines(got), changedLines(want)},
		"left and folded": {int(got.Totals.Left + got.Totals.Folded - got.Totals.Unchanged), changedLines(want)},
		"unique edits":    {len(got.Unique), got.Totals.Unique},
		"patterns":        {len(got.Patterns), got.Totals.Patterns},
		"moves":           {len(got.Moves), got.Totals.Moves},
		"hints":           {len(got.Hints), got.Totals.Hints},
		"folders":         {len(got.Folders), len(want.Folders)},
	} {
		if numbers[0] != numbers[1] {
			t.Errorf("%s: %s: got %d, want %d", at, name, numbers[0], numbers[1])
		}
	}
	for _, hint := range want.Hints {
		same := func(h driver.Hint) bool { return h.Rule == hint.Rule && h.Path == hint.Path }
		if hint.Rule != "edited_move" &&
			!slices.ContainsFunc(got.Hints, same) { // the others do not depend on what folds
			t.Errorf("%s: the hint %+v is gone", at, hint)
		}
	}
}

// decodeReport fails unless the type that the route sends has every field of the text, with its type. That also
// covers the items of lists that are empty now.
func decodeReport(t *testing.T, at string, text []byte) (page report.Page) {
	t.Helper()
	var given, kept any
	must(t, json.Unmarshal(text, &page))
	must(t, json.Unmarshal(text, &given))
	must(t, json.Unmarshal(encode(t, page), &kept))
	compare(t, at+" ", kept, given)
	return page
}

func changedLines(page report.Page) int {
	lines := page.Totals.Lines
	return int(lines.Generated + lines.Patterns + lines.Moved + lines.Unique)
}

func encode(t *testing.T, value any) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	must(t, err)
	return text
}
