package inputs

import (
	"fmt"
	"io"
	"math/rand/v2"
)

// A page holds this many rows, and a part of a long line this many characters.
const (
	pageRows  = 500
	partChars = 4096
)

// LongLine is one new file that holds a single ASCII line of size bytes, like a minified bundle.
func LongLine(size int) Spec {
	return Spec{fmt.Sprintf("line-%d", size), func(w io.Writer) (Patch, error) {
		const path = "bundle.min.js"
		writeNewHeader(w, path, "1a2b3c4", 1)
		fmt.Fprint(w, "+")
		room := size
		err := eachSource(func(_ string, text []byte) bool {
			text = text[:min(len(text), room)]
			for i, c := range text {
				if c < ' ' || c > '~' {
					text[i] = ' '
				}
			}
			_, _ = w.Write(text) // the caller's Flush reports a failed write
			room -= len(text)
			return room > 0
		})
		fmt.Fprintln(w)
		// Row 0 is the hunk header.
		return Patch{Files: 1, LastPath: path, LastRow: 1, LastText: max(size-partChars, 0)}, err
	}}
}

// TallFile is one new file of the given number of lines.
func TallFile(lines int) Spec {
	return Spec{fmt.Sprintf("rows-%d", lines), func(w io.Writer) (Patch, error) {
		const path = "readings.csv"
		random := rand.New(rand.NewPCG(2, 2))
		writeNewHeader(w, path, blobID(random), lines)
		for i := range lines {
			fmt.Fprintf(w, "+%07d,sensor-%03d,%08x\n", i, random.IntN(1000), random.Uint32())
		}
		return Patch{Files: 1, LastPath: path, LastRow: max(lines+1-pageRows, 0)}, nil
	}}
}

// TinyFiles is count files with a one-line edit each.
func TinyFiles(count int) Spec {
	return Spec{fmt.Sprintf("files-%d", count), func(w io.Writer) (Patch, error) {
		random := rand.New(rand.NewPCG(3, 3))
		patch := Patch{Files: count}
		for i := range count {
			patch.LastPath = fmt.Sprintf("packages/p%04d/settings%06d.toml", i/100, i)
			writeEditedHeader(w, patch.LastPath, random)
			version := random.IntN(1000)
			fmt.Fprintf(w, "@@ -1 +1 @@\n-version = %d\n+version = %d\n", version, version+1)
		}
		return patch, nil
	}}
}
