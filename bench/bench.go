package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/quire-review/quire/bench/inputs"
)

const (
	mib = 1 << 20
	// cacheDir is relative to the checkout's root, where the benchmark runs.
	cacheDir     = ".cache/bench"
	quickDivisor = 32
	slowRunLimit = 3

	// usualMiB is the size of review that Quire promises to open as fast as a small one.
	usualMiB = 128
	// comparedMiB is about the most that a letagents archive can hold.
	comparedMiB = 112
)

// bench holds what the groups of one run share.
type bench struct {
	options
	ctx context.Context
	// scratch is removed after the run: archives belong to one build of quire.
	scratch string
	meter   string
	// oracle is the path of letagents' oracle.mjs, or empty.
	oracle string
	// pierreFigures are those of the 128 MiB review, once they are measured.
	pierreFigures figures
}

func (b *bench) slowRuns() int  { return min(b.runs, slowRunLimit) }
func (b *bench) briefRuns() int { return 4 * b.runs }

// scaled shrinks an input's size or count in a quick run.
func (b *bench) scaled(n int) int {
	if b.quick {
		return n / quickDivisor
	}
	return n
}

func (b *bench) input(spec inputs.Spec) inputs.Patch {
	return must(spec.Cached(filepath.Join(cacheDir, "inputs")))
}

func (b *bench) review(sizeMiB int) inputs.Patch {
	return b.input(inputs.Review(b.scaled(sizeMiB * mib)))
}

// A stored review is a patch with its archive.
type stored struct {
	inputs.Patch
	archive string
}

// store packs a patch, once in a run. That also brings the patch into the page cache.
func (b *bench) store(patch inputs.Patch) stored {
	archive := b.path(patch.Name + ".quire")
	if !exists(archive) {
		b.output(b.quire, "pack", patch.File, "-o", archive)
	}
	return stored{Patch: patch, archive: archive}
}

func (b *bench) storedReview(sizeMiB int) stored { return b.store(b.review(sizeMiB)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func fileSize(path string) float64 { return float64(must(os.Stat(path)).Size()) }

// prepare finds the programs, and makes the scratch folder.
func (b *bench) prepare() {
	if _, err := os.Stat(peersDir); err != nil {
		failf("run the benchmark from the checkout's root: %w", err)
	}
	quire, err := exec.LookPath(b.quire)
	if err != nil {
		failf("no quire binary (`make bench` builds one): %w", err)
	}
	b.oracle = findOracle()
	check(os.MkdirAll(cacheDir, 0o755))
	// The paths are absolute because some commands run in other folders.
	b.quire = must(filepath.Abs(quire))
	b.scratch = must(filepath.Abs(must(os.MkdirTemp(cacheDir, "run-"))))
	// Every quire that the run starts keeps its data here, never in the user's folder or on a server.
	check(os.Setenv("QUIRE_DATA", b.path("data")))
	check(os.Unsetenv("QUIRE_URL"))
	b.meter = b.build("meter")
}

// build returns the path of a program whose source is in a folder of bench.
func (b *bench) build(name string) string {
	program := b.path(name)
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	b.output("go", "build", "-o", program, "./bench/"+name)
	return program
}

// path names a file in the scratch folder.
func (b *bench) path(name string) string { return filepath.Join(b.scratch, name) }
