package views

import (
	"strconv"
	"time"
)

// Commits is the commits of a range, and which of them a page shows.
type Commits struct {
	List []Commit
	// Earlier counts those before the list.
	Earlier int
	Note    string
	// Shown is a position in the list, or -1 for all changes.
	Shown int
	// All links to all changes. It is empty if those are the only commit's.
	All string
}

// Commit is one of Commits.
type Commit struct {
	ID, Author, Subject, Body, Link string
	At                              time.Time
}

// maxListedBodyBytes bounds what long messages add to every page. A commit's own page has all of its message.
const maxListedBodyBytes = 64 << 10

// listed returns the list, with bodies for as long as they fit.
func (c *Commits) listed() []Commit {
	list := make([]Commit, len(c.List))
	room := maxListedBodyBytes
	for i, commit := range c.List {
		if room -= len(commit.Body); room < 0 && commit.Body != "" {
			commit.Body = "Open this commit for the rest of its message."
		}
		list[i] = commit
	}
	return list
}

func (c *Commits) total() string { return plural(c.Earlier+len(c.List), "commit") }

func (c *Commits) label() string {
	if c.Shown < 0 || c.All == "" {
		return c.total()
	}
	return "Commit " + count(int64(c.Earlier+c.Shown+1)) + " of " + count(int64(c.Earlier+len(c.List)))
}

// linkAt links to a position. All changes come before the first commit.
func (c *Commits) linkAt(position int) string {
	switch {
	case position == -1:
		return c.All
	case position < 0 || position >= len(c.List):
		return ""
	}
	return c.List[position].Link
}

func (c *Commits) earlierWords() string {
	return "Not listed: " + plural(c.Earlier, "earlier commit") + ", which “All changes” includes."
}

func (c *Commits) start() string { return strconv.Itoa(c.Earlier + 1) }

// openTab names the view that is shown whole, which none is while one commit is.
func (r *Review) openTab() string {
	if r.Commits != nil && r.Commits.Shown >= 0 && r.Commits.All != "" {
		return ""
	}
	return r.View.Name
}

// blankCommits has every optional part, for a script to fill or remove.
func blankCommits() *Commits {
	return &Commits{List: []Commit{{Body: " ", Link: "#"}, {Link: "#"}}, Earlier: 1, Note: " ", All: "#"}
}
