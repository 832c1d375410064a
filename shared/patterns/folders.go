package patterns

import (
	"cmp"
	"slices"
	"strings"

	"github.com/quire-review/quire/shared/internal/order"
)

const maxFolders = 100_000

// A folderTree totals files by their folders. Its zero value is empty.
type folderTree struct {
	byPath map[string]*folderNode
	nodes  []*folderNode // parents first
	full   bool
}

type folderNode struct {
	folder
	parent   *folderNode
	children []*folderNode
}

func parentOf(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }

func (t *folderTree) add(path string, file int, lines *lineTotals) {
	node := t.node(parentOf(path), file)
	node.files++
	node.lines.add(lines)
}

// node returns the folder with a path, or the nearest above it once the tree is full.
func (t *folderTree) node(path string, file int) *folderNode {
	if node, ok := t.byPath[path]; ok {
		return node
	}
	node := &folderNode{folder: folder{path: path, firstFile: int64(file)}}
	if path == "" {
		t.byPath = map[string]*folderNode{}
	} else {
		node.parent = t.node(parentOf(path), file)
		if len(t.nodes) >= maxFolders {
			t.full = true
			return node.parent
		}
		node.parent.children = append(node.parent.children, node)
	}
	t.byPath[path] = node
	t.nodes = append(t.nodes, node)
	return node
}

// list gives the folders level by level, so that those in one folder are adjacent.
func (t *folderTree) list() []folder {
	queue := []*folderNode{t.node("", 0)}
	for _, node := range slices.Backward(t.nodes[1:]) {
		node.parent.files += node.files
		node.parent.lines.add(&node.lines)
	}
	var list []folder
	for i := 0; i < len(queue); i++ {
		node := queue[i]
		order.Sort(node.children, func(a, b *folderNode) int {
			return cmp.Or(cmp.Compare(b.lines.all(), a.lines.all()), strings.Compare(a.path, b.path))
		})
		node.firstChild, node.folders = int64(len(queue)), int64(len(node.children))
		for _, child := range node.children {
			for len(child.children) == 1 && child.children[0].files == child.files {
				child = child.children[0]
			}
			queue = append(queue, child)
		}
		list = append(list, node.folder)
	}
	return list
}
