package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const smallTurns = 50

// turnRows has an agent add one line in each turn, to a workspace with a large change and to one with none.
func turnRows(b *bench, t *table) {
	checkout := b.largeCheckout("workspace")
	clean := b.addLines(checkout.dir, "clean.txt")
	checkout.swap()
	changed := b.addLines(checkout.dir, "changed.txt")
	t.compare("50 turns of one line: time to publish", elapsed, changed, clean, noTarget)
	t.compare("50 turns of one line: disk", archiveSize, changed, clean, noTarget)
}

// addLines returns the time and the disk that all turns take together.
func (b *bench) addLines(dir, name string) figures {
	data, total := b.emptyFolder(), figures{}
	file := must(os.Create(filepath.Join(dir, name)))
	defer file.Close()
	for turn := range max(b.scaled(smallTurns), 2) {
		total[elapsed] += b.quireTurn(dir, data, 1, func() { must(fmt.Fprintln(file, "turn", turn)) })[elapsed]
	}
	check(filepath.WalkDir(data, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			total[archiveSize] += fileSize(path)
		}
		return err
	}))
	return total
}
