package diff_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/diff"
)

func describe(file diff.File) string {
	text := fmt.Sprintf("%s %s +%d -%d", file.Status, file.Path, file.Additions, file.Deletions)
	if file.PreviousPath != "" {
		text += " from " + file.PreviousPath
	}
	if file.Binary {
		text += " binary"
	}
	if file.OldMode != "" && file.NewMode != "" && file.OldMode != file.NewMode {
		text += " " + file.OldMode + ">" + file.NewMode
	}
	return text
}

func describeAll(files []diff.File) (described []string) {
	for _, file := range files {
		described = append(described, describe(file))
	}
	return described
}

func TestFilesOfGitPatches(t *testing.T) {
	fixtures := patchtest.Fixtures(t)
	for name, want := range map[string][]string{
		"edits": {
			"modified crlf.bat +1 -1", "added empty +0 -0", "deleted gone.txt +0 -3", "modified long.txt +300 -300",
			"added src/new.go +1000 -0", "modified unended.txt +1 -1",
		},
		"renames_copies_modes_binaries": {
			"copied copy.txt +0 -0 from template.txt", "modified logo.png +0 -0 binary", "renamed new/edited.txt +1 -0 from old/edited.txt",
			"renamed new/moved.txt +0 -0 from old/moved.txt", "modified run.sh +0 -0 100644>100755",
		},
		"type_change": {"typechange config +1 -3 100644>120000"},
		"odd_paths": {
			"added a blank and é.txt +1 -0", "added b/a/b +1 -0", `added back\slash +1 -0`, `added quo"te +1 -0`, "added tab\there +1 -0",
			"added two words.txt +1 -0", "modified x b/mode b/only +0 -0 100644>100755", "added ünï/cöde.txt +1 -0",
		},
		"content_like_headers": {"added inner.patch +7 -0", "modified query.sql +1 -2"},
	} {
		t.Run(name, func(t *testing.T) {
			patch, files := patchtest.Open(t, fixtures[name])
			if got := describeAll(files); !slices.Equal(got, want) {
				t.Errorf("got  %q\nwant %q", got, want)
			}
			if len(patch.Summary.Warnings) > 0 {
				t.Errorf("got warnings %q", patch.Summary.Warnings)
			}
		})
	}
}

func index(patch []byte, chunkSize func() int) (diff.Parts, error) {
	indexer := diff.NewIndexer()
	for len(patch) > 0 {
		n := min(chunkSize(), len(patch))
		if _, err := indexer.Write(patch[:n]); err != nil {
			return nil, err
		}
		patch = patch[n:]
	}
	return indexer.Finish()
}

func TestChunksChangeNothing(t *testing.T) {
	patches := patchtest.Fixtures(t)
	for seed := range uint64(20) {
		patches[fmt.Sprint("seed ", seed)] = patchtest.Random(seed)
	}
	for name, patch := range patches {
		want, err := index(patch, func() int { return len(patch) })
		if err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(uint64(len(patch)), 2))
		for _, largest := range []int{1, 7, 5000, 200000} {
			got, err := index(patch, func() int { return 1 + random.IntN(largest) })
			if err != nil || !bytes.Equal(got.Append(nil), want.Append(nil)) {
				t.Errorf("%s: chunks of up to %d bytes give another index (error %v)", name, largest, err)
			}
		}
	}
}

func TestSplitRowsPairEdits(t *testing.T) {
	for seed := range uint64(30) {
		text, want := patchtest.RandomWithRows(seed)
		_, files := patchtest.Open(t, text)
		for i, file := range files {
			var pairs, left, right int64
			for _, row := range want[i].Rows {
				switch {
				case row.Kind == diff.KindAdded || row.Kind == diff.KindMetadata && right > 0:
					right++
				case row.Kind == diff.KindDeleted && right > 0:
					pairs, left, right = pairs+max(left, right), 1, 0
				case row.Kind == diff.KindDeleted || row.Kind == diff.KindMetadata && left > 0:
					left++
				default:
					pairs, left, right = pairs+max(left, right)+1, 0, 0
				}
			}
			if pairs += max(left, right); file.SplitRows != pairs {
				t.Errorf("seed %d, file %d: got %d side-by-side rows, want %d", seed, i, file.SplitRows, pairs)
			}
		}
	}
}

func tinyFiles(count int) []byte {
	var patch bytes.Buffer
	for i := range count {
		fmt.Fprintf(&patch, "diff --git a/f%d b/f%[1]d\n--- a/f%[1]d\n+++ b/f%[1]d\n@@ -1 +1 @@\n-a\n+b\n", i%(count-1))
	}
	return patch.Bytes()
}

func TestFindAndLocateAcrossBlocks(t *testing.T) {
	const count, gap, rows = 2000, 2, 3
	patch, _ := patchtest.Open(t, tinyFiles(count))
	for i := range count - 1 { // the last file repeats the first one's path
		if file, err := patch.Find(fmt.Sprint("f", i)); err != nil || file.Index != i {
			t.Fatalf("f%d: got file %d, %v", i, file.Index, err)
		}
	}
	if _, err := patch.Find("absent"); !errors.Is(err, diff.ErrNotFound) {
		t.Errorf("got %v, want ErrNotFound", err)
	}
	for position := range int64(count*(gap+rows) + 9) {
		within := min(position, count*(gap+rows)-1)
		file, offset, err := patch.Locate(position, gap, false)
		if err != nil || int64(file.Index) != within/(gap+rows) || offset != within%(gap+rows)-gap {
			t.Fatalf("position %d: got file %d, row %d, %v", position, file.Index, offset, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	long := strings.Repeat("p", diff.MaxPathBytes+1)
	for text, want := range map[string]error{
		"":                                    nil,
		"\n \n":                               nil,
		"- milk\n+ tea\n":                     diff.ErrInvalid,
		"diff --git a/" + long + " b/" + long: diff.ErrTooLarge,
	} {
		if _, err := index([]byte(text), func() int { return 100 }); !errors.Is(err, want) {
			t.Errorf("%.20q: got %v, want %v", text, err, want)
		}
	}
}
