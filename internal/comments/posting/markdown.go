package posting

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/quire-review/quire/internal/model"
)

// A text in the body quotes so much of its lines, and of the comment that it replies to.
const (
	maxQuotedLines = 10
	maxQuotedBytes = 200
)

// context says, in a review's body, what a text is about.
func (it *Item) context() string {
	var text strings.Builder
	t := it.thread
	at := t.Origin
	if t.Place != nil && !t.Outdated {
		at = t.Place.Location
	}
	switch {
	case at.Line > 0 && (t.Place == nil || t.Outdated):
		fmt.Fprintf(&text, "%s, %s of an earlier version:\n\n", code(at.Path), linesOf(at))
	case at.Line > 0:
		fmt.Fprintf(&text, "%s, %s:\n\n", code(at.Path), linesOf(at))
	case at.Path != "":
		fmt.Fprintf(&text, "%s:\n\n", code(at.Path))
	}
	if len(t.Quote) > 0 {
		text.WriteString(codeBlock(t.Quote) + "\n\n")
	}
	for _, earlier := range slices.Backward(t.Comments) {
		// What an agent wrote was not meant for the forge.
		if earlier.State != model.CommentDraft && earlier.Author.Kind != model.AuthorAgent && earlier.Body != "" {
			fmt.Fprintf(&text, "> In reply to: %s\n\n", code(model.Fit(earlier.Body, maxQuotedBytes)))
			break
		}
	}
	return text.String()
}

func linesOf(at model.Location) string {
	words := fmt.Sprintf("line %d", at.Line)
	if at.Line < at.EndLine {
		words = fmt.Sprintf("lines %d–%d", at.Line, at.EndLine)
	}
	if at.Side == model.SideBefore {
		return "old " + words
	}
	return words
}

// code keeps a stranger's text from being markup, or a mention, in the user's name.
func code(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	ticks := ticksAround(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

func codeBlock(quote []model.QuotedLine) string {
	var lines []string
	for _, line := range quote[:min(len(quote), maxQuotedLines)] {
		lines = append(lines, model.Fit(strings.TrimRight(line.Text, "\r"), maxQuotedBytes))
	}
	if len(quote) > maxQuotedLines {
		lines = append(lines, "…")
	}
	text := strings.Join(lines, "\n")
	fence := ticksAround(text, 3)
	return fence + "\n" + text + "\n" + fence
}

var backticks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`+")
})

// ticksAround returns more backticks than a text has in a row.
func ticksAround(text string, least int) string {
	for _, run := range backticks().FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

var fenceLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)^ {0,3}(```+|~~~+)([^`\n]*)$")
})

// closeFence ends a block of code that a text leaves open, which would take in whatever is posted after it.
func closeFence(text string) string {
	open := ""
	for _, line := range fenceLine().FindAllStringSubmatch(text, -1) {
		fence, info := line[1], strings.TrimSpace(line[2])
		if open == "" {
			open = fence
		} else if strings.HasPrefix(fence, open) && info == "" {
			open = ""
		}
	}
	if open == "" {
		return text
	}
	return strings.TrimSuffix(text, "\n") + "\n" + open
}
