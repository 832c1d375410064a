package readable

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	// sourceContext is wide enough to show most cells whole.
	sourceContext = 8
	// A fold of outputs or metadata is cut to these.
	maxFoldedBlocks    = 300
	maxFoldedLineBytes = 2000
)

// A notebookChange gathers the blocks of a notebook's form.
type notebookChange struct {
	blocks []Block
	// metadata is shown in one fold at the end, since tools change it in many cells at once.
	metadata []Block
	// These count cells.
	unshown, withMetadata, withCounts, withIDs, respelled int
}

func compareNotebooks(texts [2][]byte) ([]Block, error) {
	var books [2]notebook
	var pieces [2][]piece
	for i, text := range texts {
		if bytes.Count(text, []byte(`\n`)) > maxSourceLines {
			return nil, tooLarge
		}
		var err error
		if books[i], err = readNotebook(text); err != nil {
			return nil, refusef("the %s side is no notebook: %v", sideNames[i], err)
		}
		for _, c := range books[i].cells {
			source := bytes.Join(textsOf(c.source), nil)
			pieces[i] = append(pieces[i], piece{key: string(source), kind: c.kind, id: c.id, text: source})
		}
	}
	var n notebookChange
	for _, p := range align(pieces[0], pieces[1]) {
		switch {
		case p.old == none:
			n.addCell(&cell{}, &books[1].cells[p.now], fmt.Sprint("Cell ", p.now+1), added)
		case p.now == none:
			n.addCell(&books[0].cells[p.old], &cell{}, fmt.Sprint("Old cell ", p.old+1), deleted)
		default:
			n.addCell(&books[0].cells[p.old], &books[1].cells[p.now], fmt.Sprint("Cell ", p.now+1), changed)
		}
	}
	n.endGap()
	return n.finish(books[0].rest, books[1].rest), nil
}

func (n *notebookChange) addCell(before, after *cell, name, change string) {
	sameSource := sameLines(before.source, after.source)
	sameOutputs := sameLines(before.outputs.lines, after.outputs.lines) &&
		slices.EqualFunc(
			before.outputs.images,
			after.outputs.images,
			func(a, b Block) bool { return a.Image == b.Image },
		)
	if metadata := compareObjects(before.rest, after.rest); len(metadata) > 0 {
		n.withMetadata++
		n.metadata = append(n.metadata, Block{Type: typeTitle, Text: name})
		n.metadata = append(n.metadata, metadata...)
	}
	kind := cmp.Or(after.kind, before.kind)
	if change == changed {
		n.countUnshown(before, after, sameSource, sameOutputs)
		if before.kind != after.kind {
			kind = before.kind + " → " + after.kind
		} else if sameSource && sameOutputs {
			n.unshown++
			return
		}
	}
	what := change
	if change == changed && sameSource && before.kind == after.kind {
		what = "outputs changed"
	}
	n.endGap()
	n.blocks = append(n.blocks, Block{Type: typeTitle, Change: change, Text: name + " · " + kind + " · " + what})
	n.blocks = append(n.blocks, compareLines(before.source, after.source, sourceContext)...)
	n.blocks = append(n.blocks, compareOutputs(&before.outputs, &after.outputs)...)
}

func (n *notebookChange) countUnshown(before, after *cell, sameSource, sameOutputs bool) {
	if strings.TrimSpace(before.counts) != strings.TrimSpace(after.counts) {
		n.withCounts++
	}
	if before.id != after.id {
		n.withIDs++
	}
	sourceRespelled := sameSource && before.exactSource != after.exactSource
	if sourceRespelled || sameOutputs && !slices.Equal(before.outputs.exact, after.outputs.exact) {
		n.respelled++
	}
}

func (n *notebookChange) endGap() {
	if n.unshown > 0 {
		n.blocks = append(
			n.blocks,
			Block{Type: typeGap, Text: several(n.unshown, "cell") + " with the same source and outputs"},
		)
	}
	n.unshown = 0
}

// finish adds all that no cell has shown.
func (n *notebookChange) finish(before, after object) []Block {
	if n.withMetadata > 0 {
		n.blocks = append(n.blocks, fold("Metadata of "+several(n.withMetadata, "cell"), n.metadata)...)
	}
	if metadata := compareObjects(before, after); len(metadata) > 0 {
		n.blocks = append(n.blocks, fold("Metadata of the notebook", metadata)...)
	}
	var unshown []string
	count := func(cells int, what string) {
		if cells > 0 {
			unshown = append(unshown, what+" of "+several(cells, "cell"))
		}
	}
	count(n.withCounts, "the execution count")
	count(n.withIDs, "the id")
	count(n.respelled, "the escapes, colours or final newline")
	if len(unshown) > 0 {
		return append(n.blocks, notef("Also changed, as the raw rows show: %s.", strings.Join(unshown, "; ")))
	}
	if !slices.ContainsFunc(n.blocks, func(b Block) bool { return b.Type != typeGap }) {
		return append(n.blocks, notef("Only the layout of its JSON changed."))
	}
	return n.blocks
}

func compareObjects(before, after object) []Block {
	if before.compact() == after.compact() {
		return nil
	}
	return compareLines(before.jsonLines(), after.jsonLines(), contextLines)
}

func compareOutputs(before, after *outputs) []Block {
	if len(before.lines)+len(after.lines) == 0 {
		return nil
	}
	title := "Outputs"
	if after.hasError {
		title = "Outputs, with an error"
	}
	blocks := fold(title, compareLines(before.lines, after.lines, sourceContext))
	blocks = append(blocks, imagesOf(before, after, deleted, "")...)
	return append(blocks, imagesOf(after, before, added, unchanged)...)
}

// imagesOf returns one side's images. Those that the other side has too are left out unless ifShared names a change.
func imagesOf(side, other *outputs, ifOwn, ifShared string) (images []Block) {
	shared := map[string]bool{}
	for _, image := range other.images {
		shared[image.Image] = true
	}
	for _, image := range side.images {
		image.Change = ifOwn
		if shared[image.Image] {
			image.Change = ifShared
		}
		if image.Change != "" {
			images = append(images, image)
		}
	}
	return images
}

// fold counts the changed rows in its title, and cuts what is too long to read.
func fold(title string, blocks []Block) []Block {
	counts := map[string]int{}
	for i := range blocks {
		counts[blocks[i].Change]++
		if blocks[i].Change != unchanged {
			blocks[i].Parts = clipped(blocks[i].Parts, maxFoldedLineBytes)
		}
	}
	if more := len(blocks) - maxFoldedBlocks; more > 0 {
		rest := Block{Type: typeWarning, Text: "Not shown here: " + several(more, "more row") + ". See the raw rows."}
		blocks = append(blocks[:maxFoldedBlocks], rest)
	}
	if counts[added]+counts[deleted] == 0 {
		return folded(title+": unchanged", unchanged, blocks)
	}
	return folded(fmt.Sprintf("%s: +%d −%d", title, counts[added], counts[deleted]), changed, blocks)
}
