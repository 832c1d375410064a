package main

import (
	"context"
	"errors"
	"fmt"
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
)

// bench holds what the groups of one run share.
type bench struct {
	options
	ctx context.Context
	// scratch is removed after the run: archives belong to one build of quire.
	scratch string
	meter   string
	// oracle is the path of letagents' oracle.mjs, or empty.
	oracle   string
	archives map[string]string
	// peerSite is the folder of the bundled peers, once they are built.
	peerSite string
	// pierreFigures are those of the 112 MiB review, once they are measured.
	pierreFigures figures
}

func newBench(ctx context.Context, opts options) (b *bench, err error) {
	b = &bench{options: opts, ctx: ctx, archives: map[string]string{}}
	if _, err := os.Stat(peersDir); err != nil {
		return nil, fmt.Errorf("run the benchmark from the checkout's root: %w", err)
	}
	if b.quire, err = exec.LookPath(b.quire); err != nil {
		return nil, fmt.Errorf("no quire binary (`make bench` builds one): %w", err)
	}
	if b.oracle, err = findOracle(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(cacheDir, 0o755); err != nil {
		return nil, err
	}
	if b.scratch, err = os.MkdirTemp(cacheDir, "run-"); err != nil {
		return nil, err
	}
	for _, path := range []*string{&b.quire, &b.scratch} { // some commands run in other folders
		if *path, err = filepath.Abs(*path); err != nil {
			return nil, err
		}
	}
	// Every quire that the run starts keeps its data here, never in the user's folder or on a server.
	if err := errors.Join(os.Setenv("QUIRE_DATA", filepath.Join(b.scratch, "data")), os.Unsetenv("QUIRE_URL")); err != nil {
		return nil, err
	}
	b.meter = filepath.Join(b.scratch, "meter")
	if runtime.GOOS == "windows" {
		b.meter += ".exe"
	}
	if _, err := b.output("go", "build", "-o", b.meter, "./bench/meter"); err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func (b *bench) close() { _ = os.RemoveAll(b.scratch) }

func (b *bench) slowRuns() int  { return min(b.runs, slowRunLimit) }
func (b *bench) briefRuns() int { return 4 * b.runs }

// scaled shrinks an input's size or count in a quick run.
func (b *bench) scaled(n int) int {
	if b.quick {
		return n / quickDivisor
	}
	return n
}

func (b *bench) input(spec inputs.Spec) (inputs.Patch, error) {
	return spec.Cached(filepath.Join(cacheDir, "inputs"))
}

func (b *bench) review(sizeMiB int) (inputs.Patch, error) {
	return b.input(inputs.Review(b.scaled(sizeMiB * mib)))
}

// A stored review is a patch with its archive.
type stored struct {
	inputs.Patch
	archive string
}

// store packs a patch, once in a run. That also brings the patch into the page cache.
func (b *bench) store(spec inputs.Spec) (stored, error) {
	patch, err := b.input(spec)
	if err != nil {
		return stored{}, err
	}
	if b.archives[patch.Name] == "" {
		archive := filepath.Join(b.scratch, patch.Name+".quire")
		if _, err := b.output(b.quire, "pack", patch.File, "-o", archive); err != nil {
			return stored{}, err
		}
		b.archives[patch.Name] = archive
	}
	return stored{patch, b.archives[patch.Name]}, nil
}

func (b *bench) storedReview(sizeMiB int) (stored, error) {
	return b.store(inputs.Review(b.scaled(sizeMiB * mib)))
}
