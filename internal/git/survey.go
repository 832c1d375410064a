package git

import (
	"context"
	"slices"
	"strings"
)

// survey is what a snapshot must know before git stores any file.
type survey struct {
	head, branch string
	changed      []string // tracked paths that differ from the index
	untracked    []string // files, in byte order
	ignored      []string
	repositories []string // untracked repositories
	submodules   []string
	warnings     string
}

// survey walks the working tree once, unless the index tells git to overlook some files.
func (r *Repo) survey(ctx context.Context) (survey, error) {
	var listing string
	listed := make(chan error, 1)
	go func() {
		var err error
		listing, err = r.user.output(ctx, "ls-files", "-z", "-v", "--stage")
		listed <- err
	}()
	s, err := r.status(ctx)
	if listErr := <-listed; err == nil {
		err = listErr
	}
	if err != nil {
		return s, err
	}
	submodules, assumedUnchanged := specialEntries(listing)
	if len(assumedUnchanged) > 0 {
		if err := r.updateIndex(ctx, assumedUnchanged, "--no-assume-unchanged"); err != nil {
			return s, err
		}
		s, err = r.status(ctx)
	}
	s.submodules = submodules
	return s, err
}

func specialEntries(listing string) (submodules, assumedUnchanged []string) {
	for _, record := range records(listing) {
		tag, rest, _ := strings.Cut(record, " ")
		e := parseEntry(rest)
		if tag == "h" || tag == "s" {
			assumedUnchanged = append(assumedUnchanged, e.path)
		}
		if e.mode == gitlinkMode && (e.stage == "0" || e.stage == "2") {
			submodules = append(submodules, e.path)
		}
	}
	return submodules, assumedUnchanged
}

func (r *Repo) status(ctx context.Context) (s survey, err error) {
	// "matching" names an ignored folder only if a rule matches the folder itself, and does not enter it.
	status, warnings, err := r.user.run(ctx, "", "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
		"--untracked-files=all", "--ignored=matching", "--no-renames", "--ignore-submodules=dirty")
	if err != nil {
		return s, err
	}
	s.warnings = warnings
	for _, record := range records(status) {
		s.read(record)
	}
	slices.Sort(s.untracked)
	return s, nil
}

// read takes in one record of git's second porcelain format.
func (s *survey) read(record string) {
	const fieldsOfChanged, fieldsOfUnmerged = 8, 10 // the path is the last
	switch kind, rest, _ := strings.Cut(record, " "); kind {
	case "#":
		if id, ok := strings.CutPrefix(rest, "branch.oid "); ok && id != "(initial)" {
			s.head = id
		}
		if name, ok := strings.CutPrefix(rest, "branch.head "); ok && name != "(detached)" {
			s.branch = name
		}
	case "1":
		if fields := strings.SplitN(rest, " ", fieldsOfChanged); !strings.HasSuffix(fields[0], ".") {
			s.changed = append(s.changed, fields[len(fields)-1])
		}
	case "u":
		fields := strings.SplitN(rest, " ", fieldsOfUnmerged)
		s.changed = append(s.changed, fields[len(fields)-1])
	case "!":
		s.ignored = append(s.ignored, rest)
	case "?":
		if folder, ok := strings.CutSuffix(rest, "/"); ok { // only a repository is listed as a folder
			s.repositories = append(s.repositories, folder)
		} else {
			s.untracked = append(s.untracked, rest)
		}
	}
}
