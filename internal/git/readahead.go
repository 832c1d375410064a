package git

import (
	"context"
	"io"
	"strings"
)

// A readAhead streams the new sides of one repository's edited files, in the order of the patch, which is the
// order in which they are wanted. Asking for each in turn would leave git and its reader waiting for each other.
type readAhead struct {
	ids     []string
	places  map[string]int // the first position of each id
	next    int
	process *process
}

func (a *readAhead) add(id string) {
	if _, known := a.places[id]; !known && a.process == nil {
		a.places[id] = len(a.ids)
		a.ids = append(a.ids, id)
	}
}

// seek leaves the output at the first byte of a blob and returns its size, unless that blob is not ahead.
// The caller reads the blob and the newline after it.
func (a *readAhead) seek(ctx context.Context, repo *Repo, id string) (size int64, ok bool, err error) {
	place, known := a.places[id]
	if !known || place < a.next {
		return 0, false, nil
	}
	if a.process == nil {
		if a.process, err = repo.plain.start(ctx, "cat-file", "--batch"); err != nil {
			return 0, false, err
		}
		// The goroutine ends with the process.
		go func(in io.Writer) { _, _ = io.WriteString(in, strings.Join(a.ids, "\n")+"\n") }(a.process.in)
	}
	for {
		size, err = readBlobHeader(a.process, a.ids[a.next])
		a.next++
		if err != nil || a.next > place {
			return size, true, err
		}
		if _, err := a.process.out.Discard(int(size) + 1); err != nil {
			return 0, false, err
		}
	}
}
