package check

import (
	"fmt"
	"io"
	"strings"

	"github.com/quire-review/quire/internal/terminal"
)

// maxInSummary is for each section. It keeps a summary short enough to read, and to post.
const maxInSummary = 100

// WriteMarkdown writes a summary for a job's page or a comment.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## Quire check\n\n%s\n", r.summary())
	if r.ExceptionsError != "" {
		fmt.Fprintf(&out, "\nThe exceptions cannot be read: %s\n", codeSpan(r.ExceptionsError))
	}
	writeSection(&out, "Failing", r.Findings[:r.Totals.Failing])
	writeSection(&out, "To read", r.Findings[r.Totals.Failing:])
	writeSection(&out, "Excepted", r.Excepted)
	_, err := io.WriteString(w, out.String())
	return err
}

func writeSection(out *strings.Builder, title string, findings []Finding) {
	if len(findings) == 0 {
		return
	}
	fmt.Fprintf(out, "\n### %s\n\n", title)
	for _, f := range findings[:min(len(findings), maxInSummary)] {
		message := f.message()
		if f.Rule == unchecked || f.Exception != nil { // only these can hold the user's text
			message = codeSpan(message)
		}
		fmt.Fprintf(out, "- %s: %s (`%s`)\n", codeSpan(f.place()), message, f.Rule)
	}
	if more := len(findings) - maxInSummary; more > 0 {
		fmt.Fprintf(out, "- … and %s\n", count(more, "more finding"))
	}
}

// codeSpan keeps text as it is. Backslashes would not: a forge still makes links and mentions of what they escape.
func codeSpan(text string) string {
	text = terminal.Line(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
