//go:build linux && !race

package main

import (
	"bufio"
	"debug/buildinfo"
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// checkout skips a slow test unless those are asked for.
func checkout(t *testing.T) string {
	t.Helper()
	if os.Getenv("QUIRE_SLOW_TESTS") != "1" {
		t.Skip("set QUIRE_SLOW_TESTS=1 to run it")
	}
	root, err := filepath.Abs("../../..")
	must(t, err)
	return root
}

func runIn(t *testing.T, folder, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = folder
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", name, args, err, printed)
	}
	return string(printed)
}

func TestInstallFromTheLinuxArchive(t *testing.T) {
	t.Parallel()
	root, downloads, home := checkout(t), t.TempDir(), t.TempDir()
	runIn(t, root, "make", "dist", "TARGETS=linux/"+runtime.GOARCH, "VERSION=v0.0.1-test", "DIST="+downloads)
	top := "quire_v0.0.1-test_linux_" + runtime.GOARCH
	got := runIn(t, downloads, "sha256sum", "-c", "SHA256SUMS")
	if want := top + ".tar.gz: "; !strings.HasPrefix(got, want) {
		t.Fatalf("got %q, want a check of %q", got, want)
	}
	runIn(t, home, "tar", "-xzf", filepath.Join(downloads, top+".tar.gz"))
	quire := filepath.Join(home, top, "quire")
	if got, want := runIn(t, home, quire, "--version"), "quire v0.0.1-test\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	notices, err := os.ReadFile(filepath.Join(home, top, "THIRD_PARTY_NOTICES.txt"))
	must(t, err)
	built, err := buildinfo.ReadFile(quire)
	must(t, err)
	for _, module := range built.Deps {
		if !strings.Contains(string(notices), module.Path+" "+module.Version+": ") {
			t.Errorf("%s is in the binary, but not in the notices", module.Path)
		}
	}
	opensAReview(t, quire)
}

// The clone holds the last commit, so this fails if the build needs a file that is not committed.
func TestInstallFromAClone(t *testing.T) {
	t.Parallel()
	root, clone, bin := checkout(t), t.TempDir(), t.TempDir()
	runIn(t, clone, "git", "clone", "--quiet", "--depth=1", "file://"+root, ".")
	// With the settings of make build, whose packages Go's cache already holds.
	runIn(t, clone, "env", "GOBIN="+bin, "CGO_ENABLED=0", "go", "install", "-trimpath", "./cmd/quire")
	must(t, os.RemoveAll(clone))
	opensAReview(t, filepath.Join(bin, "quire"))
}

// opensAReview runs the binary with an empty home and no other program, and follows its link as a browser does.
func opensAReview(t *testing.T, quire string) {
	t.Helper()
	const patch = "diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-missing\n+installed\n"
	home := t.TempDir()
	view := exec.CommandContext(t.Context(), quire, "view", "--json", "--no-open")
	view.Dir, view.Stderr = home, t.Output()
	view.Env = []string{"HOME=" + home, "TMPDIR=" + home, "QUIRE_DATA=" + filepath.Join(home, "data")}
	view.Stdin = strings.NewReader(patch)
	stdout, err := view.StdoutPipe()
	must(t, err)
	must(t, view.Start())
	t.Cleanup(func() { _ = view.Wait() }) // the end of the test's context has killed it
	line, err := bufio.NewReader(stdout).ReadBytes('\n')
	must(t, err)
	var at struct{ URL string }
	must(t, json.Unmarshal(line, &at))

	jar, err := cookiejar.New(nil)
	must(t, err)
	response, err := (&http.Client{Jar: jar}).Get(at.URL)
	must(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must(t, err)
	showsTheLine := strings.Contains(string(page), `data-path="a.txt"`) && strings.Contains(string(page), "installed")
	if response.StatusCode != http.StatusOK || !showsTheLine {
		t.Errorf("got %d without the file and its line: %.500s", response.StatusCode, page)
	}
}
