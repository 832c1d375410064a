package git

import (
	"io"
	"slices"
	"strings"
)

// Files lists the ordinary files on the new side of the repositories that changed, but for those outside a Limit.
// It is for one goroutine, as EachText is, which may run beside those that read the contents.
func (p *Patch) Files() (paths []string, err error) {
	p.listed = map[string]changedFile{}
	for _, pair := range p.pairs {
		pair.before = pair.repo.orEmptyTree("")
		matches, err := p.limit.matches(p.ctx, pair)
		if err != nil {
			return nil, err
		}
		for match := range slices.Chunk(matches, 2) {
			if fields := strings.Fields(match[0]); strings.HasPrefix(fields[1], "100") {
				p.listed[match[1]] = changedFile{repo: pair.repo, after: fields[3]}
				paths = append(paths, match[1])
			}
		}
	}
	return paths, nil
}

// EachText passes one side of some files to use, until that returns false. The files are those of the patch, or those
// that Files has listed. It leaves out one without that side, and gives nil for one of more than maxBytes.
func (p *Patch) EachText(paths []string, before bool, maxBytes int64, use func(path string, text []byte) bool) error {
	var wanted []wantedBlob
	p.mu.Lock()
	for _, path := range paths {
		file, id := p.blobOf(path, before)
		if file.repo == nil && !before {
			file = p.listed[path]
			id = file.after
		}
		if id != "" {
			wanted = append(wanted, wantedBlob{file.repo, id, path})
		}
	}
	p.mu.Unlock()

	readers := map[*Repo]*process{}
	for _, blob := range wanted {
		if readers[blob.repo] == nil {
			reader, err := p.startReading(blob.repo, wanted)
			if err != nil {
				return err
			}
			defer reader.stop()
			readers[blob.repo] = reader
		}
		size, err := readBlobHeader(readers[blob.repo], blob.id)
		if isMissing(err) { // a partial clone lacks it
			continue
		} else if err != nil {
			return err
		}
		text, _, err := takeBlob(readers[blob.repo], size, maxBytes)
		if err != nil || !use(blob.path, text) {
			return err
		}
	}
	return nil
}

type wantedBlob struct {
	repo     *Repo
	id, path string
}

// startReading asks for all of a repository's blobs at once, so that git need not wait for each request.
func (p *Patch) startReading(repo *Repo, wanted []wantedBlob) (*process, error) {
	var ids strings.Builder
	for _, blob := range wanted {
		if blob.repo == repo {
			ids.WriteString(blob.id + "\n")
		}
	}
	reader, err := repo.plain.start(p.ctx, "cat-file", "--batch")
	if err == nil {
		go func() { _, _ = io.WriteString(reader.in, ids.String()) }() // it ends with the process
	}
	return reader, err
}

func isMissing(err error) bool { return err != nil && strings.HasSuffix(err.Error(), " missing") }
