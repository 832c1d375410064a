package since

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// A move is how the base revision differs between the two workspaces.
type move struct {
	from, to string
	// gained and lost count the commits that only the new base has, and only the old one, if counted is set.
	gained, lost int
	counted      bool
	backwards    bool
	// ownBase says that committing moves the latest workspace's base.
	ownBase bool
	// holdsSeen says that the seen change was a commit which the new base has.
	holdsSeen bool
}

func moveBetween(seen, latest *workspace) move {
	m := move{from: seen.info.BaseRevision, to: latest.info.BaseRevision}
	m.gained, m.counted = latest.history.Beyond(seen.history)
	if !latest.history.Holds(m.from) {
		m.lost, _ = seen.history.Beyond(latest.history)
	}
	m.backwards = m.to == "" || seen.history.Holds(m.to)
	m.ownBase = latest.history.OwnBase
	m.holdsSeen = latest.history.Holds(seen.history.Head)
	return m
}

func (m move) happened() bool { return m.from != m.to }

// overOwnCommits reports whether what the base brought may be the author's work.
func (m move) overOwnCommits() bool { return m.ownBase && !m.backwards }

func (m move) note() string {
	commits := func(n int) string {
		if !m.counted {
			return "some commits"
		}
		return english.Plural(n, "commit", "")
	}
	const notShown = " What the new base brought is not shown."
	switch {
	case m.backwards:
		return "The base moved back by " + commits(m.lost) + ". What this revision keeps of that work shows as new."
	case m.ownBase:
		note := "The base moved over " + commits(m.gained) + " of this branch, made or pulled since. " +
			"That work may be missing here."
		if isCommitID(m.from) && isCommitID(m.to) { // an archive could say anything, and this is a command
			note += fmt.Sprintf(" To see it, run: quire %.10s..%.10s", m.from, m.to)
		}
		return note
	case !m.counted:
		return fmt.Sprintf("Rebased onto %.10s.", m.to) + notShown
	case m.lost > 0:
		return "Rebased over " + commits(m.gained) + ", and off " + commits(m.lost) + "." + notShown
	}
	return "Rebased over " + commits(m.gained) + "." + notShown
}

func isCommitID(text string) bool { return text != "" && strings.Trim(text, "0123456789abcdef") == "" }

// notes say all in which the comparison is less than the difference between the two trees, or more.
func (c *comparison) notes() (notes []string) {
	if c.move.happened() {
		notes = append(notes, c.move.note())
	}
	name := func(words string, paths []string) {
		if len(paths) > 0 {
			notes = append(notes, words+": "+listOf(paths)+".")
		}
	}
	count := func(format string, n int, noun string) {
		if n > 0 {
			notes = append(notes, fmt.Sprintf(format, english.Plural(n, noun, "")))
		}
	}
	cause := "conflicts with the new base"
	if c.move.backwards {
		cause = "builds on that work"
	}
	name("The earlier change "+cause+" in these files, so there they show their whole change, "+
		"or what was dropped of it", c.conflicts)
	name("These files have no stored contents, so they show their whole change since the base revision", c.wholeChanges)
	name("The base seems to have renamed these files, so the earlier change was replayed under the new name",
		c.renamedByBase)
	count("The earlier change to %s is now in the base.", c.nowInBase, "file")
	count("This revision leaves out %s, which could not be compared.", len(c.latest.leftOut), "changed path")
	count("The earlier revision left out %s, of which any that are here show their whole change.",
		len(c.seen.leftOut), "changed path")
	return notes
}

func listOf(paths []string) string {
	const named = 10
	var quoted []string
	for _, path := range paths[:min(len(paths), named)] {
		quoted = append(quoted, strconv.Quote(path))
	}
	list := strings.Join(quoted, ", ")
	if len(paths) > named {
		list += fmt.Sprintf(" and %d more", len(paths)-named)
	}
	return list
}
