package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// treePair is two trees, or commits, of one repository.
type treePair struct {
	repo          *Repo
	before, after string
}

// Patch streams a change as git's default unified diff, and supplies the files that it has named so far.
// One goroutine may call Read while others call Content.
type Patch struct {
	ctx     context.Context
	top     *Repo
	pending []treePair
	current *process
	leftOut []string

	// These are for reading the files that did not change.
	pairs  []treePair
	limit  *limit
	listed map[string]changedFile

	mu       sync.Mutex
	files    map[string]changedFile
	catFiles map[catFile]*process
	ahead    map[*Repo]*readAhead
	// encodings is set by Attributes.
	encodings map[string]string
}

// Patch starts reading the change. The caller closes the result.
func (c *Change) Patch(ctx context.Context) *Patch {
	return &Patch{
		ctx: ctx, top: c.top, pending: c.pairs, leftOut: c.LeftOut.Paths, files: map[string]changedFile{},
		catFiles: map[catFile]*process{}, ahead: map[*Repo]*readAhead{},
		pairs: c.pairs, limit: cmp.Or(c.limit, &limit{change: c, dir: c.top.root}),
	}
}

// Read returns io.EOF only if git succeeded, so a patch is never cut short silently.
func (p *Patch) Read(buffer []byte) (int, error) {
	for p.current != nil || len(p.pending) > 0 {
		if p.current == nil {
			if err := p.startNext(); err != nil {
				return 0, err
			}
		}
		n, err := p.current.out.Read(buffer)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		if err := p.current.wait(); err != nil {
			return 0, err
		}
		p.current = nil
	}
	return 0, io.EOF
}

// Close stops any git process that still runs.
func (p *Patch) Close() {
	if p.current != nil {
		p.current.stop()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, running := range p.catFiles {
		running.stop()
	}
	for _, ahead := range p.ahead {
		if ahead.process != nil {
			ahead.process.stop()
		}
	}
}

// startNext leaves the next pair's diff at the start of its patch.
func (p *Patch) startNext() error {
	pair := p.pending[0]
	if err := pair.fetchMissing(p.ctx); err != nil {
		return err
	}
	files, err := p.startDiff(pair)
	if err != nil {
		return err
	}
	withImages, pointers, err := pair.withLFSImages(p.ctx, files)
	if err == nil && withImages != pair {
		p.current.stop()
		files, err = p.startDiff(withImages)
	}
	if p.current != nil { // otherwise the next Read fails again, and does not pass over the pair
		p.pending = p.pending[1:]
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ahead[pair.repo] == nil {
		p.ahead[pair.repo] = &readAhead{places: map[string]int{}}
	}
	for _, file := range files {
		file.dropPointers(pointers)
		p.files[file.path] = file
		if file.before != "" && file.after != "" {
			p.ahead[pair.repo].add(file.after)
		}
	}
	return err
}

// startDiff reads the raw listing before the patch, which gives the blob ids without a second search for renames.
func (p *Patch) startDiff(pair treePair) (files []changedFile, err error) {
	p.current, err = pair.repo.plain.start(p.ctx, "diff-tree", "-r", "-z", "--raw", "--patch", "--find-renames",
		"-l1000", "--unified=3", "--src-prefix=a/", "--dst-prefix=b/", "--no-color", "--no-ext-diff", "--no-textconv",
		pair.before, pair.after, "--")
	if err != nil {
		return nil, err
	}
	if files, err = readListing(p.current.out, pair); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("read git's list of changed files: %w", err)
	}
	return files, nil // at the end of the output, Read reports how git ended
}

// fetchMissing has a partial clone download the blobs of the diff, into the private folder.
// The plain runner cannot, since it knows no remotes.
func (t treePair) fetchMissing(ctx context.Context) error {
	packs, _ := os.ReadDir(filepath.Join(t.repo.objects, "pack")) // without packs, it is no partial clone
	if !slices.ContainsFunc(packs, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), ".promisor") }) {
		return nil
	}
	_, err := t.repo.user.output(ctx, "diff-tree", "-r", "--shortstat", "--no-ext-diff", "--no-textconv", t.before,
		t.after, "--")
	return err
}

// process is a git command whose output is read as it comes.
type process struct {
	in   io.Writer
	out  *bufio.Reader
	cmd  *exec.Cmd
	wait func() error
}

func (r runner) start(ctx context.Context, args ...string) (*process, error) {
	cmd := r.command(ctx, args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, explain(ctx, args[0], err, "")
	}
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, explain(ctx, args[0], err, "")
	}
	widen(out)
	wait := sync.OnceValue(func() error {
		err := cmd.Wait()
		return explain(ctx, args[0], err, stderr.String())
	})
	return &process{in: in, out: bufio.NewReaderSize(out, 64<<10), cmd: cmd, wait: wait}, nil
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill() // it may have ended already
	_ = p.wait()
}
