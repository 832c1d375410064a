package patchtest

import (
	"fmt"
	"strings"
)

// Codemod is a patch that makes one edit in each of some files under pkg/. Those at the positions in odd also
// gain an argument, each its own.
func Codemod(files int, odd ...int) string {
	var patch strings.Builder
	extra := map[int]string{}
	for _, i := range odd {
		extra[i] = fmt.Sprintf(", secret%d", i)
	}
	for i := range files {
		fmt.Fprintf(&patch, "diff --git a/pkg/f%[1]d.go b/pkg/f%[1]d.go\n--- a/pkg/f%[1]d.go\n+++ b/pkg/f%[1]d.go\n"+
			"@@ -1,2 +1,2 @@\n func f() {\n-\tlog.Printf(v%[1]d)\n+\tslog.Info(v%[1]d%[2]s)\n", i, extra[i])
	}
	return patch.String()
}
