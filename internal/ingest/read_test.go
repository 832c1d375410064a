package ingest_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// A reading is what Quire makes of an input.
type reading struct {
	files    []diff.File
	rows     [][]string // of each file, as "-before text", "+after text", " before,after text" or "\ text"
	warnings []string
	exported string
}

func tryRead(t *testing.T, input []byte) (r reading, err error) {
	t.Helper()
	review, done, err := ingest.Open(
		t.Context(),
		bytes.NewReader(input),
		ingest.Options{Driver: driver.New(driver.Native())},
	)
	if err != nil {
		return r, err
	}
	defer done()
	var packed bytes.Buffer
	native := driver.New(driver.Native())
	if _, err := pack.Write(t.Context(), native, &packed, review); err != nil {
		return r, err
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	source := bytes.NewReader(packed.Bytes())
	must(pack.Verify(t.Context(), native, driver.Source{Size: source.Size(), Bytes: source}))
	opened, err := archive.Open(source, source.Size())
	must(err)
	var exported strings.Builder
	must(opened.WritePatch(&exported, ""))
	patch, err := opened.Patch("")
	must(err)
	r.warnings, r.exported = patch.Summary.Warnings, exported.String()
	for i := range patch.Summary.Files {
		file, err := patch.File(i)
		must(err)
		rows, err := rowsOf(patch, file)
		must(err)
		r.files, r.rows = append(r.files, file), append(r.rows, rows)
	}
	return r, nil
}

func rowsOf(patch *diff.Patch, file diff.File) (rows []string, err error) {
	if file.Rows == 0 {
		return nil, nil
	}
	scanner, err := patch.Scan(file.FirstRow)
	for i := int64(0); i < file.Rows && err == nil; i++ {
		var row *diff.Row
		if row, err = scanner.Next(); err != nil {
			break
		}
		switch row.Kind {
		case diff.KindDeleted:
			rows = append(rows, fmt.Sprintf("-%d %s", row.Before, row.Text))
		case diff.KindAdded:
			rows = append(rows, fmt.Sprintf("+%d %s", row.After, row.Text))
		case diff.KindContext:
			rows = append(rows, fmt.Sprintf(" %d,%d %s", row.Before, row.After, row.Text))
		case diff.KindMetadata:
			rows = append(rows, fmt.Sprintf(`\ %s`, row.Text))
		}
	}
	return rows, err
}

func readInput(t *testing.T, input string) reading {
	t.Helper()
	r, err := tryRead(t, []byte(input))
	if err != nil {
		t.Fatalf("%v in:\n%.2000s", err, input)
	}
	return r
}

// list has a line for each file. A file whose change is not in the patch ends in "?".
func (r reading) list() string {
	var lines []string
	for _, file := range r.files {
		line := fmt.Sprintf("%s %s +%d -%d", file.Status, file.Path, file.Additions, file.Deletions)
		if file.Commit != nil {
			line = fmt.Sprintf("[%s by %s] %s", file.Commit.Subject, file.Commit.Author, line)
		}
		if file.Binary {
			line += " binary"
		}
		if file.Omitted != "" {
			line += " ?"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func (r reading) expectClean(t *testing.T, list string) {
	t.Helper()
	if got := r.list(); got != list || len(r.warnings) > 0 {
		t.Errorf("got:\n%s\nwith warnings %q\nwant:\n%s\nfrom:\n%.3000s", got, r.warnings, list, r.exported)
	}
}
