package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
)

// importTrees stores some paths of two trees with git fast-import, and returns the ids of the results.
func (r *Repo) importTrees(ctx context.Context, trees [2]diskTree, paths []string) (ids []string, err error) {
	importer, err := r.plain.start(ctx, "fast-import", "--quiet", "--done", "--depth=0")
	if err != nil {
		return nil, err
	}
	defer importer.stop()
	out := bufio.NewWriterSize(importer.in, 256<<10) // keeps its first error for Flush
	for side, tree := range trees {
		fmt.Fprintf(out, "commit refs/heads/side%d\ncommitter <> 0 +0000\ndata 0\n", side)
		for _, path := range paths {
			if file, ok := tree[path]; ok {
				if err := importFile(out, path, file); err != nil {
					return nil, fmt.Errorf("read %s: %w", file.source, err)
				}
			}
		}
	}
	fmt.Fprint(out, "done\n")
	_ = out.Flush() // it fails only if git has, which says why
	if err := importer.wait(); err != nil {
		return nil, err
	}
	answer, err := r.plain.output(ctx, "rev-parse", "side0^{tree}", "side1^{tree}")
	return strings.Fields(answer), err
}

var pathEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func importFile(out io.Writer, path string, file diskFile) error {
	content, size, err := file.open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	fmt.Fprintf(out, "M %s inline \"%s\"\ndata %d\n", file.mode(), pathEscaper.Replace(path), size)
	_, err = io.CopyN(out, content, size)
	return err
}
