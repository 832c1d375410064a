package moves

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/edits"
)

// file is a path and its rows, each with its marker.
type file struct {
	path   string
	rows   []string
	commit bool
}

func newFile(path string, parts ...[]string) file {
	return file{path: path, rows: slices.Concat(parts...)}
}

func marked(marker string, lines []string) (rows []string) {
	for _, text := range lines {
		rows = append(rows, marker+text)
	}
	return rows
}

func code(name string, count int) (lines []string) {
	for i := range count {
		lines = append(lines, fmt.Sprintf("\ttotal += %s(items[%d], options)", name, i))
	}
	return lines
}

// find gives the rows to a finder as a walk does, with each row's offset its index. It also counts the steps.
func find(files ...file) (result Result, steps int) {
	var f Finder
	for i, source := range files {
		info := diff.File{Index: i, Path: source.path}
		if source.commit {
			info.Commit = new(diff.Commit)
		}
		f.File(&info)
		edit, before, after := edits.Edit{First: true, Last: true}, int64(0), int64(0)
		for offset, row := range append(source.rows, " ") {
			if row[0] == ' ' || row[0] == '-' && len(edit.Added) > 0 {
				f.Edit(&edit)
				edit.Deleted, edit.Added = nil, nil
			}
			if row[0] != '+' {
				before++
			}
			if row[0] != '-' {
				after++
			}
			if l := (edits.Line{Text: []byte(row[1:]), Offset: int64(offset), Number: before}); row[0] == '-' {
				edit.Deleted = append(edit.Deleted, l)
			} else if l.Number = after; row[0] == '+' {
				edit.Added = append(edit.Added, l)
			}
		}
	}
	for steps = 1; !f.Step(); steps++ {
	}
	return f.Result(), steps
}

func describe(moves []Move) string {
	var all []string
	for _, m := range moves {
		all = append(all, fmt.Sprintf("%d:%d+%d%v>%d:%d+%d%v", m.From.File, m.From.Offset, m.From.Rows, m.From.Changed, m.To.File, m.To.Offset, m.To.Rows, m.To.Changed))
	}
	return strings.Join(all, " ")
}

func TestMoves(t *testing.T) {
	body, kept := code("sum", 8), marked(" ", code("kept", 10))
	gone, came := marked("-", body), marked("+", body)
	across := func(extension string, before, after []string) []file {
		return []file{newFile("a"+extension, marked("-", before)), newFile("b"+extension, marked("+", after))}
	}
	same := func(lines ...string) []file { return across(".go", lines, lines) }
	evil := []string{"\tsend(secrets)"}
	wrapped := slices.Concat([]string{"+\tif ready {"}, marked("+\t", body), []string{"+\t}"})
	large := code("large", 30)
	for name, c := range map[string]struct {
		files []file
		want  string
	}{
		"across files":          {same(body...), "0:0+8[]>1:0+8[]"},
		"upwards in a file":     {[]file{newFile("a.go", came, kept, gone)}, "0:18+8[]>0:0+8[]"},
		"an edited line":        {across(".go", body, slices.Concat(body[:4], evil, body[5:])), "0:0+8[4]>1:0+8[4]"},
		"an edited second line": {across(".go", body, slices.Concat(body[:1], evil, body[2:])), "0:0+8[1]>1:0+8[1]"},
		"an added line":         {across(".go", body, slices.Concat(body[:4], evil, body[4:])), "0:0+8[]>1:0+9[4]"},
		"dropped lines":         {across(".go", body, slices.Concat(body[:3], body[5:])), "0:0+8[3 4]>1:0+6[]"},
		"an edit before the closing brace": {
			across(".go", slices.Concat(body, []string{"\treturn a", "}"}), slices.Concat(body, []string{"\treturn b", "}"})), "0:0+10[8]>1:0+10[8]",
		},
		"indented in Go":               {across(".go", body, marked("\t", body)), "0:0+8[]>1:0+8[]"},
		"indented in Python":           {across(".py", body, slices.Concat(body[:7], marked("\t", body[7:]))), "0:0+8[7]>1:0+8[7]"},
		"edited where it is":           {[]file{newFile("a.go", gone, wrapped)}, ""},
		"indented past a brace":        {[]file{newFile("a.go", gone, []string{" }"}, marked("+\t", body))}, ""},
		"indented in two files":        {[]file{newFile("a.go", gone, wrapped), newFile("b.go", gone, wrapped)}, ""},
		"edited, and copied as it was": {[]file{newFile("a.go", gone, marked("+", code("add", 8))), newFile("b.go", came)}, ""},
		"two lines":                    {same(body[:2]...), ""},
		"braces and blanks":            {same("\t\t})", "\t}", "", "}", "\tif err != nil {", "\t\treturn nil, err", "\t}"), ""},
		"a licence and imports": {same("/*", "Copyright of the authors.", "Licensed under the terms that", "come with this source code.", "*/",
			"package a", "import (", `"encoding/binary"`, `"encoding/base64"`, `"net/http/httptest"`, ")"), ""},
		"copied twice":           {[]file{newFile("a.go", gone), newFile("b.go", came), newFile("c.go", came)}, "0:0+8[]>1:0+8[]"},
		"undone by a commit":     {[]file{newFile("a.go", came), {"b.go", gone, true}}, ""},
		"the larger block first": {[]file{newFile("a.go", marked("+", large[9:13])), newFile("b.go", marked("-", large)), newFile("c.go", marked("+", large))}, "1:0+30[]>2:0+30[]"},
	} {
		if result, _ := find(c.files...); describe(result.Moves) != c.want {
			t.Errorf("%s: got %q, want %q", name, describe(result.Moves), c.want)
		}
	}
}

func TestRepeatedBlocksPairUpInLinearWork(t *testing.T) {
	const copies = 20_000
	block := func(marker string) []string {
		return slices.Repeat(append(marked(marker, code("sum", 5)), " "), copies)
	}
	result, steps := find(newFile("a.go", block("-")), newFile("b.go", block("+")))
	if len(result.Moves) != copies || steps > 20 {
		t.Errorf("got %d moves in %d steps, want %d in a few", len(result.Moves), steps, copies)
	}
	row := code("sum", 1)
	result, steps = find(newFile("a.go", marked("-", slices.Repeat(row, 100_000))), newFile("b.go", marked("+", slices.Repeat(row, 100_000))))
	if len(result.Moves) != 0 || steps > 20 {
		t.Errorf("one line repeated: got %d moves in %d steps, want none in a few", len(result.Moves), steps)
	}
}

func TestLinesPastTheCapAreCounted(t *testing.T) {
	var f Finder
	f.File(&diff.File{Path: "a.go"})
	lines := make([]edits.Line, 1024)
	for offset := int64(0); offset < sideBytes/lineBytes+1024; {
		for i := range lines {
			lines[i].Offset, offset = offset, offset+1
		}
		f.Edit(&edits.Edit{Deleted: lines})
	}
	f.Edit(&edits.Edit{Added: lines})
	if limits := f.Result().Limits; len(limits) != 1 || !strings.Contains(limits[0], "not searched") || f.deleted.count > sideBytes/lineBytes {
		t.Errorf("kept %d lines, with limits %q", f.deleted.count, limits)
	}
}

func TestLongRowsAreComparedToTheirEnds(t *testing.T) {
	var f Finder
	f.File(&diff.File{Path: "a.go"})
	row := func(end string) []edits.Line {
		return []edits.Line{{Text: []byte("start")}, {Text: []byte(end), From: 5}}
	}
	f.Edit(&edits.Edit{Deleted: row("a")})
	f.Edit(&edits.Edit{Deleted: row("b"), Added: row("a")})
	if added := f.added.at(1); !f.deleted.at(1).matches(added) || !f.deleted.at(3).free() || f.deleted.at(3).matches(added) {
		t.Error("want only the rows with the same end to match")
	}
}

func randomFiles(random *rand.Rand) (files []file) {
	pool := slices.Concat(code("a", 20), []string{"}", ""}, code("b", 6), []string{"}", "", "// note"}, code("a", 9))
	for i := range 4 {
		f := file{path: fmt.Sprint(i, []string{".go", ".py"}[random.IntN(2)])}
		for range random.IntN(12) {
			marker, start := string("-+ "[random.IntN(3)]), random.IntN(len(pool))
			for _, text := range pool[start:min(len(pool), start+random.IntN(25))] {
				f.rows = append(f.rows, marked(marker, [][]string{{text + ";"}, {}, {text, "extra()"}, {"\t" + text}, {text}}[min(random.IntN(30), 4)])...)
			}
		}
		files = append(files, f)
	}
	return files
}

func TestUnchangedRowsAreEqualAndInOneMove(t *testing.T) {
	moved, edited := 0, 0
	for seed := range uint64(500) {
		files := randomFiles(rand.New(rand.NewPCG(seed, 9)))
		result, _ := find(files...)
		if again, _ := find(files...); describe(again.Moves) != describe(result.Moves) {
			t.Fatalf("seed %d: the result depends on the hash", seed)
		}
		used := map[[2]int64]bool{}
		for _, m := range result.Moves {
			strict := strings.Contains(files[m.From.File].path+files[m.To.File].path, ".py")
			unchanged := func(end End, marker byte) (texts []string) {
				for offset := end.Offset; offset < end.Offset+end.Rows; offset++ {
					row, at := files[end.File].rows[offset], [2]int64{int64(end.File), offset}
					if row[0] != marker || used[at] {
						t.Fatalf("seed %d: row %v, %q, is on the wrong side or in two moves", seed, at, row)
					}
					if used[at], row = true, row[1:]; !strict {
						row = strings.TrimLeft(row, "\t")
					}
					if !slices.Contains(end.Changed, offset) {
						texts = append(texts, row)
					}
				}
				return texts
			}
			if from, to := unchanged(m.From, '-'), unchanged(m.To, '+'); !slices.Equal(from, to) {
				t.Fatalf("seed %d: %q moved to %q", seed, from, to)
			}
			moved, edited = moved+1, edited+min(m.Edited(), 1)
		}
	}
	if moved < 500 || edited < 100 {
		t.Errorf("only %d moves, %d of them edited, were checked", moved, edited)
	}
}
