// Package binarytest builds the quire program for the tests that run it.
package binarytest

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Path returns the program, built from the working tree. It is kept between runs, and linked only after a change.
func Path(t testing.TB) string {
	t.Helper()
	path, err := buildOnce()
	must(t, err)
	return path
}

// HomeEnv returns the variables that give the program a new, empty home folder. Its cache stays the user's, so that
// the engine and the grammars are not compiled again.
func HomeEnv(t testing.TB) []string {
	t.Helper()
	home := t.TempDir()
	cache, err := os.UserCacheDir()
	must(t, err)
	if runtime.GOOS == "darwin" { // where no variable names the cache
		must(t, os.Mkdir(filepath.Join(home, "Library"), 0o700))
		must(t, os.Symlink(cache, filepath.Join(home, "Library", "Caches")))
	}
	return []string{"HOME=" + home, "XDG_CONFIG_HOME=" + home, "XDG_CACHE_HOME=" + cache, "LocalAppData=" + cache}
}

var buildOnce = sync.OnceValues(build)

func build() (string, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("find the module: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(module)))
	if err := dependOnSource(root); err != nil {
		return "", err
	}
	folder := filepath.Join(root, "bin", "test")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}

	lock := flock.New(filepath.Join(folder, "lock")) // the tests of several packages may ask at once
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", folder, "./cmd/quire")
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build quire: %w\n%s", err, output)
	}
	return exec.LookPath(filepath.Join(folder, "quire"))
}

// dependOnSource lists the program's folders. go test notes what a test reads, and would otherwise report a cached
// result for a program that has changed.
func dependOnSource(root string) error {
	stopOnError := func(_ string, _ fs.DirEntry, err error) error { return err }
	for _, name := range []string{"go.mod", "cmd", "internal", "server", "shared", "static", "views", "wasm"} {
		if err := filepath.WalkDir(filepath.Join(root, name), stopOnError); err != nil {
			return err
		}
	}
	return nil
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
