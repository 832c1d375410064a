package inputs

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
)

const (
	editedShare    = 0.27
	newFileEvery   = 4
	contextLines   = 3
	maxHeadingSize = 80
)

// Review is a realistic patch of at most size bytes, made from the Go toolchain's sources:
// every fourth file is new, and the others have about a quarter of their lines edited.
func Review(size int) Spec {
	return Spec{fmt.Sprintf("review-%d", size), func(w io.Writer) (patch Patch, err error) {
		random := rand.New(rand.NewPCG(1, 1))
		var section bytes.Buffer
		room := size
		err = eachSource(func(path string, text []byte) bool {
			section.Reset()
			lines := slices.Collect(bytes.Lines(text))
			if patch.Files%newFileEvery == 0 {
				writeNewFile(&section, path, lines, random)
			} else {
				writeEdits(&section, path, lines, chooseEdits(lines, random), random)
			}
			if room -= section.Len(); room >= 0 && section.Len() > 0 {
				patch.Files++
				patch.LastPath = path
				_, _ = section.WriteTo(w) // the caller's Flush reports a failed write
			}
			return room > 0
		})
		return patch, err
	}}
}

func blobID(random *rand.Rand) string { return fmt.Sprintf("%07x", random.Uint32()>>4) }

func writeNewHeader(w io.Writer, path, id string, lines int) {
	fmt.Fprintf(w, "diff --git a/%[1]s b/%[1]s\nnew file mode 100644\nindex 0000000..%s\n", path, id)
	fmt.Fprintf(w, "--- /dev/null\n+++ b/%s\n@@ -0,0 +1,%d @@\n", path, lines)
}

func writeEditedHeader(w io.Writer, path string, random *rand.Rand) {
	fmt.Fprintf(w, "diff --git a/%[1]s b/%[1]s\nindex %s..%s 100644\n--- a/%[1]s\n+++ b/%[1]s\n",
		path, blobID(random), blobID(random))
}

func writeNewFile(out *bytes.Buffer, path string, lines [][]byte, random *rand.Rand) {
	writeNewHeader(out, path, blobID(random), len(lines))
	writeLines(out, '+', lines)
}

func chooseEdits(lines [][]byte, random *rand.Rand) (edits []int) {
	for i, line := range lines {
		if len(bytes.TrimSpace(line)) > 0 && random.Float64() < editedShare {
			edits = append(edits, i)
		}
	}
	return edits
}

func edited(line []byte) []byte {
	return append(bytes.Replace(line[:len(line)-1], []byte("e"), []byte("E"), 1), " // v2\n"...)
}

// writeEdits writes nothing when chance leaves every line as it was.
func writeEdits(out *bytes.Buffer, path string, lines [][]byte, edits []int, random *rand.Rand) {
	if len(edits) > 0 {
		writeEditedHeader(out, path, random)
	}
	for len(edits) > 0 {
		n := leadingGroup(edits, 2*contextLines+1)
		writeHunk(out, lines, edits[:n])
		edits = edits[n:]
	}
}

// leadingGroup counts the first edits that lie at most gap lines from the one before.
func leadingGroup(edits []int, gap int) int {
	n := 1
	for n < len(edits) && edits[n]-edits[n-1] <= gap {
		n++
	}
	return n
}

func writeHunk(out *bytes.Buffer, lines [][]byte, edits []int) {
	next := max(edits[0]-contextLines, 0)
	end := min(edits[len(edits)-1]+1+contextLines, len(lines))
	fmt.Fprintf(out, "@@ -%[1]d,%[2]d +%[1]d,%[2]d @@%s\n", next+1, end-next, heading(lines[:next]))
	for len(edits) > 0 {
		n := leadingGroup(edits, 1)
		run := lines[edits[0] : edits[0]+n]
		writeLines(out, ' ', lines[next:edits[0]])
		writeLines(out, '-', run)
		for _, line := range run {
			out.WriteByte('+')
			out.Write(edited(line))
		}
		next, edits = edits[0]+n, edits[n:]
	}
	writeLines(out, ' ', lines[next:end])
}

// heading is what git puts after a hunk's numbers: the nearest earlier line that starts with a letter.
func heading(before [][]byte) string {
	for _, line := range slices.Backward(before) {
		if letter := line[0] | 0x20; 'a' <= letter && letter <= 'z' {
			return " " + string(bytes.TrimSpace(bytes.ToValidUTF8(line[:min(len(line), maxHeadingSize)], nil)))
		}
	}
	return ""
}

func writeLines(out *bytes.Buffer, marker byte, lines [][]byte) {
	for _, line := range lines {
		out.WriteByte(marker)
		out.Write(line)
	}
}
