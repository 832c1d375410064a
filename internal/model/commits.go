package model

import (
	"slices"
	"strings"
	"time"
)

// Limits of the list of a range's commits.
const (
	MaxCommits      = 250
	MaxMessageBytes = 64 << 10
)

// Commits lists the commits of a range, each after its parents. A review of anything else has none.
type Commits struct {
	// Commits has the last MaxCommits, and Total counts the earlier ones too.
	Commits []RangeCommit `json:"commits"`
	Total   int           `json:"total"`
	// Note says why the commits together are not the review's whole change, if they are not.
	Note string `json:"note"`
}

// RangeCommit is one commit of a range. Its change is the one from its first parent.
type RangeCommit struct {
	ID      string    `json:"id"`
	Parents []string  `json:"parents"`
	Author  string    `json:"author"`
	Date    time.Time `json:"date"`
	Message string    `json:"message"`
}

// UnlistedCommits stands for a list that could not be read.
func UnlistedCommits(reason string) Commits {
	return Commits{Commits: []RangeCommit{}, Note: "The commits could not be listed: " + reason}
}

// IsWhole reports whether the review's change is that of one commit, which then needs no review of its own.
func (c Commits) IsWhole() bool { return c.Total == 1 && c.Note == "" }

// minCommitDigits is the shortest abbreviation that git takes.
const minCommitDigits = 4

// Find returns the position of the commit whose id starts with some digits.
func (c Commits) Find(digits string) (int, error) {
	matches := func(commit RangeCommit) bool { return strings.HasPrefix(commit.ID, strings.ToLower(digits)) }
	at := slices.IndexFunc(c.Commits, matches)
	switch {
	case len(digits) < minCommitDigits:
		return 0, BadRequest("commit must be the id of a commit, or at least its first %d digits", minCommitDigits)
	case at < 0:
		return 0, Errorf(CodeNotFound, "this review lists no commit %q", FitName(digits))
	case slices.ContainsFunc(c.Commits[at+1:], matches):
		return 0, BadRequest("several commits start with %s; give more digits", digits)
	}
	return at, nil
}

// Words returns the first line of the message, and the rest.
func (c RangeCommit) Words() (subject, body string) {
	subject, body, _ = strings.Cut(c.Message, "\n")
	return strings.TrimSpace(subject), strings.Trim(body, "\r\n")
}

// ShortCommit abbreviates the id of a commit.
func ShortCommit(id string) string { return id[:min(len(id), 7)] }

// IsCommitID reports whether text is the whole id of a commit, by SHA-1 or SHA-256.
func IsCommitID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}
