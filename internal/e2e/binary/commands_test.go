package binary_test

import (
	"os"
	"strings"
	"testing"
)

func TestPatchSurvivesPackAndExport(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	patch := samplePatch + longPatch(20_000)
	s.Write("in.patch", patch)
	s.quire("pack", "in.patch", "-o", "named.txt") // content, not the name, tells an archive
	contains(t, s.quire("verify", "named.txt"), "ok, 2 files, +20001 -1")
	equal(t, "export", s.quire("export", "named.txt", "--format", "patch"), patch)
	equal(t, "piped archive", s.pipe(s.read("named.txt"), "export"), patch)
	equal(t, "piped patch", s.pipe(s.pipe(patch, "pack", "-", "-o", "-"), "export", "-"), patch)
	equal(t, "packed again", s.quire("pack", "named.txt", "-o", "-"), s.read("named.txt"))
	equal(t, "wasm engine", s.quire("pack", "--engine", "wasm", "in.patch", "-o", "-"), s.read("named.txt"))
	s.quire("export", "named.txt", "-o", "named.txt")
	equal(t, "export over its own input", s.read("named.txt"), patch)
}

func TestFilesAndPage(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	patch := samplePatch + longPatch(600)
	s.Write("in.patch", patch)
	equal(t, "files", s.pipe(samplePatch, "files"), "modified   +1 -1  a.txt\n1 file, +1 -1\n")
	contains(t, s.quire("files", "--json", "in.patch"), `{"files":[{`, `"path":"a.txt"`, `"previous_path":null`,
		`"status":"added"`, `],"additions":601,"deletions":1,"warnings":[]}`)
	contains(t, s.quire("page", "in.patch", "a.txt"), "1 1  kept\n2   -old\n  2 +new\n")

	type page struct {
		Lines      []struct{ Text string }
		NextOffset *int
	}
	first := decode[page](t, s.quire("page", "in.patch", "long", "--json"))
	if len(first.Lines) != 500 || first.NextOffset == nil || *first.NextOffset != 500 {
		t.Errorf("got %d lines and next offset %v, want 500 of both", len(first.Lines), first.NextOffset)
	}
	part := decode[page](
		t,
		s.quire("page", "in.patch", "--file", "1", "--offset", "500", "--text-offset", "2", "--single-line", "--json"),
	)
	if len(part.Lines) != 1 || part.Lines[0].Text != "line of the file" {
		t.Errorf("got %+v, want the end of one line", part.Lines)
	}
}

func TestFilesListsEveryFileOfALongList(t *testing.T) {
	t.Parallel()
	list := decode[struct{ Files []struct{ Index int } }](
		t,
		newShell(t).pipe(strings.Repeat(samplePatch, 2001), "files", "--json"),
	)
	if len(list.Files) != 2001 {
		t.Errorf("got %d files, want 2001", len(list.Files))
	}
}

func TestGitInputs(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	equal(t, "clean tree", s.quire("files", "--json"), `{"files":[],"additions":0,"deletions":0,"warnings":[]}`+"\n")
	s.Write("docs/committed", "1\n")
	s.Commit("Second")
	s.Git("branch", "docs")
	s.Write("staged", "2\n")
	s.Git("add", "staged")
	s.Write("untracked", "3\n")
	for _, input := range []string{"HEAD", "HEAD~1..", "HEAD~1...HEAD", "docs"} {
		equal(t, input, s.quire("export", input), s.Git("diff", "HEAD~1", "HEAD"))
	}
	equal(t, "staged", s.quire("export", "--staged"), s.Git("diff", "--staged"))
	working := "added      +1 -0  staged\nadded      +1 -0  untracked\n2 files, +2 -0\n"
	equal(t, "working tree", s.quire("files"), working)
	equal(t, "empty pipe", s.pipe("", "files"), working)
	contains(t, s.quire("page", "untracked"), "+3\n")

	s.quire("pack", "-o", "work.quire")
	equal(t, "packed working tree", s.quire("files", "work.quire"), working)
	s.Write("main", samplePatch)
	equal(t, "file named like a branch", s.quire("export", "main"), samplePatch)
}

func TestIdlePipeMeansTheWorkingTree(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Write("new", "1\n")
	reader, writer, err := os.Pipe()
	s.Must(err)
	defer reader.Close()
	defer writer.Close()
	cmd := s.command("files")
	cmd.Stdin = reader
	r := s.finish(cmd)
	contains(t, r.stdout, "  new\n")
	contains(t, r.stderr, "standard input was silent")
}

func TestEmptyFileIsNoChangeWithAWarning(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Write("empty.patch", "")
	want := result{stdout: "0 files, +0 -0\n", stderr: "quire: warning: empty.patch is empty\n"}
	if got := s.finish(s.command("files", "empty.patch")); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestHugeUntrackedFileAndNoContents(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Write("dump", strings.Repeat("x", 2<<20))
	s.Write("a.txt", "kept\nnew\n")
	whole := s.quire("pack", "--max-untracked", "1", "-o", "-")
	lean := s.quire("pack", "--max-untracked", "1", "-o", "-", "--no-contents")
	if len(lean) >= len(whole) {
		t.Errorf("got %d bytes without contents and %d with them", len(lean), len(whole))
	}
	equal(t, "contents taken out later", s.pipe(whole, "pack", "-o", "-", "--no-contents"), lean)
	contains(
		t,
		s.pipe(lean, "files"),
		"untracked  +0 -0  dump (not shown: untracked file of 2 MiB, over the limit of 1 MiB)",
	)
}

func TestControlCharactersAreEscaped(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Write(
		"in.patch",
		"diff --git \"a/\\033[2J\" \"b/\\033[2J\"\n--- \"a/\\033[2J\"\n+++ \"b/\\033[2J\"\n@@ -1 +1 @@\n-\x1b]0;x\a\n+\u009b2J\n",
	)
	output := s.quire("files", "in.patch") + s.quire("page", "in.patch", "--file", "0") +
		s.quire("page", "in.patch", "--file", "0", "--json") + s.finish(s.command("files", "no\x1bpe")).stderr
	contains(t, output, `\x1b[2J`, `-\x1b]0;x\x07`, `+\u009b2J`, `no\x1bpe`)
	if strings.ContainsAny(output, "\x1b\a\u009b") {
		t.Errorf("raw control characters in %q", output)
	}
}

func TestMistakesGetOneLineAndSpareTheOutput(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Write("in.patch", samplePatch)
	s.Write("prose.txt", "Dear reader,\nthis is no patch.\n")
	s.Write("folder/x", "")
	s.Write("out", "precious")
	archive := s.quire("pack", "in.patch", "-o", "-")
	s.Write("cut.quire", archive[:len(archive)-9])
	flipped := []byte(archive)
	flipped[60] ^= 1 // within the patch's frame
	s.Write("flipped.quire", string(flipped))
	before := s.Fingerprint()
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"pack prose.txt -o out", 1, "patch"},
		{"pack missing.patch -o out", 1, "missing.patch: no such file or revision"},
		{"pack HEAD~9.. -o out", 1, `unknown revision "HEAD~9"`},
		{"pack in.patch -o missing/out", 1, "cannot write missing/out"},
		{"export cut.quire -o out", 1, "cut"},
		{"export flipped.quire -o out", 1, "corrupt"},
		{"verify flipped.quire", 1, "corrupt"},
		{"verify in.patch", 1, "not a .quire archive"},
		{"view cut.quire --no-open", 1, "cut"},
		{"files folder", 1, "is a folder"},
		{"files -- --all", 1, "no such file or revision"},
		{"files in.patch --view workspace", 1, "workspace"},
		{"page in.patch b.txt", 1, "b.txt"},
		{"page in.patch", 2, "PATH"},
		{"page in.patch a.txt --offset -1", 2, "negative"},
		{"pack in.patch", 2, "-o"},
		{"files --staged HEAD", 2, "not both"},
		{"files a b", 2, `unexpected argument "b"`},
		{"files --nope", 2, "--nope"},
		{"export in.patch --format pdf", 2, "pdf"},
		{"fiels", 2, `did you mean "files"`},
		{"pakc in.patch -o out", 2, `did you mean "pack"`},
		{"verfy cut.quire", 2, `did you mean "verify"`},
		{"view --addr 0.0.0.0:0", 2, "not a loopback address"},
		{"serve --addr 0.0.0.0:0", 2, "--public-url"},
		{"serve --public-url quire.test", 2, "--public-url"},
		{"serve --max-patch lots", 2, "2GiB"},
		{"serve --retention 0d", 2, "30d"},
		{"serve --on typo=true", 2, "review.published"},
		{"push in.patch", 2, "--room"},
		{"push prose.txt --room r", 1, "patch"},
		{"push flipped.quire --room r", 1, "corrupt"},
		{"push in.patch --room a//b", 1, "empty part"},
		{"open nothing", 1, "no such review"},
		{"delete", 2, "id is missing"},
		{"list extra", 2, `unexpected argument "extra"`},
		{"digest --period year", 2, "day or week"},
		{"token", 2, "create, list, revoke"},
		{"token create --room r --role owner", 2, "--role"},
		{"room archive nothing", 1, "no such room"},
		{"composite list", 2, "--room"},
		{"completion tcsh", 2, "name a shell"},
	} {
		s.refuse(c.status, c.want, strings.Fields(c.args)...)
	}
	equal(t, "folder", s.Fingerprint(), before)
}

func TestHelpVersionAndCompletion(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	for _, command := range []string{"view", "pack", "files", "page", "export", "verify",
		"serve", "push", "open", "list", "digest", "composite", "link", "token", "room", "purge", "delete", "gc"} {
		contains(t, s.quire(command, "--help"), "Examples:\n  quire "+command)
	}
	contains(t, s.quire("--version"), "quire v")
	contains(t, s.quire("completion", "bash"), "__start_quire")
	contains(t, s.quire("__complete", "pack", "--engine", ""), "native\nwasm\n")
}
