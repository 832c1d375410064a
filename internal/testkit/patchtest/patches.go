package patchtest

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// GoSource adds a file with one keyword on each line.
func GoSource(lines int) []byte {
	patch := []byte("diff --git a/a.go b/a.go\nnew file mode 100644\n--- /dev/null\n+++ b/a.go\n")
	patch = fmt.Appendf(patch, "@@ -0,0 +1,%d @@\n", lines)
	for i := range lines {
		patch = fmt.Appendf(patch, "+var v%d = f(%[1]d, \"<&>\") // note\n", i)
	}
	return patch
}

// Staggered returns a patch whose edits each add a line at the top and drop one at the bottom, so that side by side
// they take three rows where the index counts two.
func Staggered(edits int) []byte {
	patch := fmt.Appendf(nil, "--- a/a.txt\n+++ b/a.txt\n@@ -1,%d +1,%[1]d @@\n", 3*edits)
	for i := range edits {
		patch = fmt.Appendf(patch, "-total = price * %d\n-gone\n+# fresh\n+total = price * %[1]d + tax\n same\n", i)
	}
	return patch
}

// AddedLines is a patch that adds a file of these lines.
func AddedLines(path string, lines ...string) string {
	header := fmt.Sprintf("diff --git a/%s b/%[1]s\nnew file mode 100644\n--- /dev/null\n+++ b/%[1]s\n", path)
	return header + fmt.Sprintf("@@ -0,0 +1,%d @@\n+%s\n", len(lines), strings.Join(lines, "\n+"))
}

// Haystack has "pin" in every third line, and returns those lines.
func Haystack(count int) (patch string, pins []string) {
	lines := make([]string, count)
	for i := range lines {
		if lines[i] = fmt.Sprint("hay ", i); i%3 == 0 {
			lines[i] = fmt.Sprint("<pin> ", i, strings.Repeat(" é", 100))
			pins = append(pins, lines[i])
		}
	}
	return AddedLines("stack.txt", lines...), pins
}

// Barn is a patch of over 8 MiB, which gets a search filter. It has "needle" in one line, far down.
func Barn() []byte {
	random := rand.New(rand.NewPCG(1, 1))
	lines := make([]string, 8600)
	for i := range lines {
		lines[i] = fmt.Sprintf("%064b %s", random.Uint64(), strings.Repeat("hay ", 240))
	}
	lines[6000] = "a needle"
	return []byte(AddedLines("barn.txt", lines...))
}
