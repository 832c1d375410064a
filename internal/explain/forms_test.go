package explain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/explain/readable"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

// formIn gives a form's label and its changed rows, each with its line and its raw row, or else its reason.
func formIn(t *testing.T, packed []byte, path string) string {
	t.Helper()
	source := patchtest.Source(packed)
	form, err := explain.Form(
		t.Context(),
		driver.New(driver.Native()).Open(source),
		source,
		driver.Position{Path: path},
	)
	if err != nil {
		t.Fatal(err)
	}
	text := form.Label + form.Reason
	for _, block := range form.Blocks {
		if len(block.Parts) == 0 || block.Change == "context" {
			continue
		}
		text += fmt.Sprintf("; %s %d %d", block.Change, block.Before, block.After)
		if block.Offset != nil {
			text += fmt.Sprint(" at ", *block.Offset)
		}
	}
	return text
}

func TestFormsOfAChangeInGit(t *testing.T) {
	t.Parallel()
	const notebook = "{\"nbformat\": 4, \"cells\": [{\"source\": [\n\"a\\n\",\n\"%s\"\n]}]}\n"
	repo := gittest.New(t)
	repo.Write(".gitattributes", "*.txt encoding=latin1\n*.wide encoding=UTF-16LE\n"+
		"undone.txt working-tree-encoding=ISO-8859-1\n*.rc diff\n")
	for _, word := range []string{"x", "y"} {
		repo.Write("a.ipynb", fmt.Sprintf(notebook, word))
		repo.Write("a.md", "# T\n\none\ntwo "+word+"\n")
		repo.Write("marked.ini", "\xff\xfe"+word+"\x00\n\x00")
		repo.Write("forced.rc", "\xff\xfe"+strings.Repeat("a\x00\n\x00", 9)+word+"\x00")
		repo.Write("bare.wide", word+"\x00\n\x00")
		repo.Write("latin.txt", "\xe9 "+word+"\n")
		repo.Write("ascii.txt", word+"\n")
		repo.Write("undone.txt", "\xe9 "+word+"\n")
		repo.Write("program", "\x00"+word)
		if word == "x" {
			repo.Write("gone.ini", "\xfe\xff\x00g")
			repo.Commit("before")
		}
	}
	repo.Git("rm", "-q", "gone.ini")
	packed := patchtest.PackCommit(t, repo)
	const none = "it is no notebook and no Markdown, and needs no decoding, and no very long line of it was edited"
	for path, want := range map[string]string{
		"a.ipynb":    "Notebook, by cell; deleted 3 0 at 3; added 0 3 at 4",
		"a.md":       "Markdown, rendered; changed 3 3 at 5",
		"marked.ini": "Text, read as UTF-16LE with a byte order mark; deleted 1 0; added 0 1",
		"gone.ini":   "Text, read as UTF-16BE with a byte order mark; deleted 1 0",
		"forced.rc":  "Text, read as UTF-16LE with a byte order mark; deleted 10 0; added 0 10",
		"bare.wide":  "Text, read as UTF-16LE; deleted 1 0; added 0 1",
		"latin.txt":  "Text, read as latin1; deleted 1 0 at 1; added 0 1 at 2",
		"ascii.txt":  none,
		"undone.txt": none,
		"program":    "it is binary, and this review holds no text of it in UTF-16 or in a named encoding",
	} {
		if got := formIn(t, packed, path); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestFormsOfAPlainPatch(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("ab ", 2000)
	packed := patchtest.Pack(t, []byte(patchtest.AddedLines("new.md", "# T")+
		"--- a/old.md\n+++ b/old.md\n@@ -5 +5 @@\n-a\n+b\n"+
		"--- a/a.js\n+++ b/a.js\n@@ -7 +9 @@\n-"+long+"1\n+"+long+"2\n"))
	for path, want := range map[string]string{
		"new.md": "Markdown, rendered; added 0 1 at 1",
		"old.md": "this review holds only its patch, and not the whole file",
		"a.js":   "The changed parts of long lines; deleted 7 0 at 1; added 0 9 at 2",
	} {
		if got := formIn(t, packed, path); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestStoresFormsWithinALimitAndNotebooksFirst(t *testing.T) {
	t.Parallel()
	var patch strings.Builder
	for i := range 501 {
		patch.WriteString(patchtest.AddedLines(fmt.Sprint(i, ".md"), "# T"))
	}
	patch.WriteString(patchtest.AddedLines("z.ipynb", `{"nbformat": 4}`))
	source := patchtest.Source(patchtest.Pack(t, []byte(patch.String())))
	analysed, err := pack.Analyse(t.Context(), driver.New(driver.Native()), source, nil)
	if err != nil {
		t.Fatal(err)
	}
	index, err := explain.Read[readable.Index](analysed, "", "readable")
	if err != nil {
		t.Fatal(err)
	}
	var skipped []int
	for _, entry := range index.Files {
		if entry.Reason != "" {
			skipped = append(skipped, entry.File)
		}
	}
	if got := fmt.Sprint(skipped); got != "[499 500]" {
		t.Errorf("got the files %s without a form, want 499 and 500", got)
	}
	if html, err := explain.Read[string](analysed, "", "readable/501"); !strings.Contains(html, "Notebook, by cell") {
		t.Errorf("got %q and %v, want the notebook", html, err)
	}
}
