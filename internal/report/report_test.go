package report_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/report"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// codemod has three files that depart from its rule.
func codemod(t *testing.T) report.Of {
	native := driver.New(driver.Native())
	source := patchtest.Source(patchtest.Pack(t, []byte(patchtest.Codemod(40, 3, 11, 29))))
	return report.Of{Reader: native.Open(must(pack.Analyse(t.Context(), native, source, nil)))}
}

func TestPagesAddUpToTheWholeReport(t *testing.T) {
	of := codemod(t)
	var written bytes.Buffer
	if err := of.WriteJSON(t.Context(), &written); err != nil {
		t.Fatal(err)
	}
	var whole report.Page
	if err := json.Unmarshal(written.Bytes(), &whole); err != nil {
		t.Fatal(err)
	}
	var paged []driver.ToRead
	for cursor := new("0"); cursor != nil; {
		page := must(of.Page(t.Context(), must(strconv.Atoi(*cursor)), 2))
		paged = append(paged, page.ToRead...)
		cursor = page.NextCursor
	}
	if len(paged) < 3 || !reflect.DeepEqual(paged, whole.ToRead) {
		t.Errorf("the pages have %+v, and the whole %+v", paged, whole.ToRead)
	}
}

func TestTextSaysWhatItsLimitLeavesOut(t *testing.T) {
	of := codemod(t)
	for most, wantCut := range map[int]bool{1: true, 1000: false} {
		var text strings.Builder
		err := of.WriteText(t.Context(), &text, most)
		if cut := strings.Contains(text.String(), "--limit 0 shows all"); err != nil || cut != wantCut {
			t.Errorf("at most %d: got %v and\n%s", most, err, &text)
		}
	}
}
