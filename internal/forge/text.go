package forge

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/quire-review/quire/internal/model"
)

// marksAtEnd matches what withMarks adds. One in a quoted reply follows a ">", and so does not count.
var marksAtEnd = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|\n)<!-- quire((?: [0-9a-f]+)+) -->\s*$`)
})

// withMarks hides marks in a comment of HTML, which forges keep and do not show.
func withMarks(body string, marks []string) string {
	return strings.TrimLeft(body+"\n\n<!-- quire "+strings.Join(marks, " ")+" -->", "\n")
}

func newComment(id, author, body string, created time.Time) model.ForgeComment {
	comment := model.ForgeComment{ID: id, Author: loginOr(author), CreatedAt: created}
	if found := marksAtEnd().FindStringSubmatch(body); found != nil {
		comment.Marks = strings.Fields(found[1])
		body = strings.TrimSuffix(body, found[0])
	}
	comment.Body = fitText(body, model.MaxCommentBytes)
	return comment
}

func fitText(text string, limit int) string {
	return model.Fit(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), " \r\n"), limit)
}

// addGeneral adds a comment that is on no file.
func addGeneral(discussion *model.Discussion, comment model.ForgeComment) {
	if comment.Body != "" {
		discussion.Threads = append(discussion.Threads, model.ForgeThread{Comments: []model.ForgeComment{comment}})
	}
}

func addReview(discussion *model.Discussion, body model.ForgeComment, verdict model.Verdict, commit string) {
	review := model.ForgeReview{Author: body.Author, Verdict: verdict, Commit: model.FitName(commit), Marks: body.Marks}
	discussion.Reviews = append(discussion.Reviews, review)
	addGeneral(discussion, body)
}

// linesOf returns one side of the piece of a diff that a forge keeps with a comment.
func linesOf(hunk, side string) (lines []model.QuotedLine) {
	for line := range strings.Lines(hunk) {
		marker, text := line[0], strings.TrimSuffix(line[1:], "\n")
		switch {
		case marker == '@':
			lines = nil
		case marker == ' ':
			lines = append(lines, model.QuotedLine{Kind: "context", Text: text})
		case marker == '+' && side == model.SideAfter:
			lines = append(lines, model.QuotedLine{Kind: "added", Text: text})
		case marker == '-' && side == model.SideBefore:
			lines = append(lines, model.QuotedLine{Kind: "deleted", Text: text})
		}
	}
	return lines
}
