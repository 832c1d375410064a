package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWindowsGetsAZip(t *testing.T) {
	t.Parallel()
	entries := []entry{{"quire.exe", 0o755, []byte("MZ\x00")}, {"docs/a.md", 0o644, []byte("a page")}}
	name, packed, err := pack("windows/arm64", "v1.2.3", entries)
	must(t, err)
	if name != "quire_v1.2.3_windows_arm64.zip" {
		t.Errorf("got the name %s", name)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	must(t, err)
	for _, want := range entries {
		got, err := fs.ReadFile(archive, "quire_v1.2.3_windows_arm64/"+want.name)
		if err != nil || !bytes.Equal(got, want.data) {
			t.Errorf("%s: got %q, %v, want %q", want.name, got, err, want.data)
		}
	}
}

func TestTheManualIsTheDocsAndTheReadme(t *testing.T) {
	t.Parallel()
	checkout := fstest.MapFS{"README.md": {}, "docs/guide/a.md": {}, "docs/.hidden": {}, "go.mod": {}}
	entries, err := readManual(checkout)
	must(t, err)
	if len(entries) != 2 || entries[0].name != "docs/guide/a.md" || entries[1].name != "README.md" {
		t.Errorf("got %v", entries)
	}
}

func TestTargets(t *testing.T) {
	t.Parallel()
	for list, want := range map[string][]target{
		"":                                       allTargets,
		"darwin/arm64, linux/amd64 darwin/arm64": {"darwin/arm64", "linux/amd64"},
		"linux":                                  nil,
		"plan9/amd64":                            nil,
	} {
		if got, err := parseTargets(list); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q: got %v, %v, want %v", list, got, err, want)
		}
	}
}

func TestVersionsFitAFileName(t *testing.T) {
	t.Parallel()
	versions := map[string]bool{"v1.0.0-rc.1+b2": true, "release/1": false, "1 -X a=b": false, "..": false}
	for version, fits := range versions {
		if _, err := chooseVersion(version); (err == nil) != fits {
			t.Errorf("%q: got %v", version, err)
		}
	}
}

// moduleWith returns a module whose package a/b is in use. Each file holds its own name.
func moduleWith(t *testing.T, names ...string) linked {
	files, root := fstest.MapFS{"a/b/b.go": {}}, t.TempDir()
	for _, name := range names {
		files[name] = &fstest.MapFile{Data: []byte("<" + name + ">")}
	}
	must(t, os.CopyFS(root, files))
	return linked{{"example.com/m v1.0.0", root}: {filepath.Join(root, "a", "b")}}
}

func TestNoticesCoverThePackagesInUse(t *testing.T) {
	t.Parallel()
	wanted := []string{"COPYING", "NOTICE", "SQLITE-LICENSE", "a/LICENSE.txt", "a/b/Licence.md"}
	all := append([]string{"unused/LICENSE", "a/license.go", "README"}, wanted...)
	text, err := moduleWith(t, all...).notices()
	must(t, err)
	for _, name := range all {
		if got, want := bytes.Contains(text, []byte("<"+name+">")), slices.Contains(wanted, name); got != want {
			t.Errorf("%s included: got %t, want %t", name, got, want)
		}
	}
}

func TestAModuleWithoutALicenceFails(t *testing.T) {
	t.Parallel()
	_, err := moduleWith(t, "NOTICE", "a/LICENSE").notices()
	if err == nil || !strings.Contains(err.Error(), "example.com/m v1.0.0 has no licence") {
		t.Errorf("got %v", err)
	}
}

func TestQuiresNoticesHoldWhatIsLinkedAndNoMore(t *testing.T) {
	t.Parallel()
	text, err := noticesFor("windows/amd64")
	must(t, err)
	for name, want := range map[string]bool{
		"Go": true, "github.com/alecthomas/chroma/v2": true,
		"github.com/inconshreveable/mousetrap":  true, // only for Windows
		"github.com/tree-sitter/go-tree-sitter": true, "tree-sitter-python": true, "wasi-libc:": true,
		"github.com/chromedp/chromedp": false, "github.com/evanw/esbuild": false,
		"github.com/quire-review/quire": false,
	} {
		if got := bytes.Contains(text, []byte("=\n"+name+" ")); got != want {
			t.Errorf("%s listed: got %t, want %t", name, got, want)
		}
	}
}
