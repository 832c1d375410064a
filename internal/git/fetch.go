package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Remote is a repository that a clone knows.
type Remote struct{ Name, URL string }

// Remotes returns those of the repository that holds dir, with the addresses that git would fetch from.
func Remotes(ctx context.Context, dir string) (remotes []Remote, err error) {
	listed, err := runner{dir: dir}.output(ctx, "remote", "--verbose")
	if err != nil && strings.Contains(err.Error(), "not a git repository") {
		return nil, ErrNotRepository
	}
	for line := range strings.Lines(listed) {
		name, rest, _ := strings.Cut(line, "\t")
		if address, _, ok := strings.Cut(rest, " (fetch)"); ok {
			remotes = append(remotes, Remote{Name: name, URL: address})
		}
	}
	return remotes, err
}

// Source is a repository to fetch from over HTTP.
type Source struct {
	URL string
	// Authorization is the value of that header, if there is one. It goes to no other address.
	Authorization string
	// Announce is called before anything is fetched.
	Announce func()
}

// keptCommits holds a ref for each commit that has been fetched with all its history.
const keptCommits = "refs/quire/"

// Fetch makes sure that a bare repository of Quire's own has some commits, which are given by their full ids. It
// creates the repository if need be. Several processes may call it at once.
func Fetch(ctx context.Context, folder string, source Source, commits ...string) error {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	lock := flock.New(folder + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()

	cache := runner{dir: folder, env: []string{"GIT_DIR=" + folder}}
	format := "sha1"
	if len(commits[0]) == len(emptyTrees["sha256"]) {
		format = "sha256"
	}
	if _, err := cache.output(ctx, "init", "--bare", "--quiet", "--template=", "--object-format="+format); err != nil {
		return err
	}
	var missing []string
	for _, commit := range commits {
		has, err := cache.succeeds(ctx, "rev-parse", "--verify", "--quiet", keptCommits+commit+"^{commit}")
		if err != nil {
			return err
		}
		if !has {
			missing = append(missing, "+"+commit+":"+keptCommits+commit)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	source.Announce()
	return cache.fetch(ctx, source, slices.Compact(missing))
}

func (r runner) fetch(ctx context.Context, source Source, refspecs []string) error {
	r.settings = []string{"protocol.version=2"} // which lets a commit be asked for by its id
	var args []string
	if source.Authorization != "" {
		// Others can read a command line, but not a variable. After a redirect, git would send the header on.
		const variable = "QUIRE_GIT_HEADER"
		r.env = append(r.env, variable+"=Authorization: "+source.Authorization)
		r.settings = append(r.settings, "http."+source.URL+".followRedirects=false")
		args = append(args, "--config-env=http."+source.URL+".extraHeader="+variable)
	}
	args = append(args, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", source.URL)
	cmd := r.command(ctx, append(args, refspecs...)...)
	output, err := cmd.CombinedOutput()
	return explain(ctx, "fetch", err, string(output))
}
