package forge

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestMarksSurviveAForgeButNotAQuote(t *testing.T) {
	marks := []string{"0a", "1b"}
	for _, body := range []string{"", "Two\nlines"} {
		stored := strings.ReplaceAll(withMarks(body, marks), "\n", "\r\n") + "\r\n"
		if got := newComment("", "", stored, time.Time{}); got.Body != body || !slices.Equal(got.Marks, marks) {
			t.Errorf("%q: got %+v", body, got)
		}
	}
	quote := "> " + strings.ReplaceAll(withMarks("Mine", marks), "\n", "\n> ")
	if got := newComment("", "", quote, time.Time{}); got.Marks != nil {
		t.Errorf("a quote has the marks %q", got.Marks)
	}
}
