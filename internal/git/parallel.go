package git

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// pathsPerProcess is the least work that is worth a git process and an index of its own.
const pathsPerProcess = 200

// storePaths brings paths in the private index up to the working tree. git hashes on one core, so many are shared
// out: each process updates a copy of the index, and what changed in the copies is then entered in the index.
func (r *Repo) storePaths(ctx context.Context, paths []string) error {
	flags := []string{"--add", "--remove", "--replace"}
	processes := min(runtime.GOMAXPROCS(0), 8, len(paths)/pathsPerProcess)
	if processes < 2 {
		return r.updateIndex(ctx, paths, flags...)
	}
	shares := slices.Collect(slices.Chunk(paths, len(paths)/processes+1))
	updates := make([]string, len(shares))
	group, groupCtx := errgroup.WithContext(ctx)
	for i, share := range shares {
		group.Go(func() error {
			index := fmt.Sprint(r.privateIndex(), ".", i)
			worker := *r
			worker.user.env = append(slices.Clip(r.user.env), "GIT_INDEX_FILE="+index)
			defer os.Remove(index)
			if err := copyWithTime(r.privateIndex(), index); err != nil {
				return err
			}
			if err := worker.updateIndex(groupCtx, share, flags...); err != nil {
				return err
			}
			listing, err := worker.user.output(groupCtx, "ls-files", "-z", "--stage")
			updates[i] = r.entriesOf(share, listing)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	_, _, err := r.user.run(ctx, strings.Join(updates, ""), "update-index", "--add", "--replace", "-z", "--index-info")
	return err
}

// entriesOf returns the input for --index-info that gives paths the entries that they have in listing.
func (r *Repo) entriesOf(paths []string, listing string) string {
	present := map[string]string{}
	for _, record := range records(listing) {
		_, path, _ := strings.Cut(record, "\t")
		present[path] = record
	}
	var entries strings.Builder
	for _, path := range paths {
		record, ok := present[path]
		if !ok {
			record = "0 " + emptyTrees[r.format] + "\t" + path // mode 0 removes it
		}
		entries.WriteString(record + "\x00")
	}
	return entries.String()
}
