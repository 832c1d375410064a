package views

import (
	"cmp"
	"time"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// Shell is what surrounds the home page and the pages of a room.
type Shell struct {
	Assets  Assets
	Visitor string // who is signed in, in words
	Room    *Room  // nil on the home page
	// Events is the stream that says when to fetch Refresh, a later state of the page's regions.
	Events, Refresh string
	// Publish is a command that publishes here. It is empty for a visitor who may not.
	Publish string
}

// Room names a room and its tabs.
type Room struct {
	Name, Link, WorkspaceLink string
	Archived                  bool
	ActiveAt                  time.Time
	// Toggle is the action that archives or unarchives it, for the owner.
	Toggle string
}

// Card is one turn.
type Card struct {
	ID, Link, Permalink string
	Room, RoomLink      string
	Agent, Repository   string
	Title, Headline     string
	Summary             string // HTML
	At                  time.Time
	Seen, Purged        bool
	// View and Totals are those of the default view.
	View     archive.View
	Totals   diff.Summary
	Files    []Entry
	Warnings []string
	Comments CommentCounts
	Verdicts []Verdict
	// Since is the time of the turn with which this one is compared, if it is.
	Since time.Time
	// Threads counts those that were begun in it. Only the page that asks before a removal has it.
	Threads int
	// SeenRoute is for scripts and SeenAction for a form. PurgeLink and DeleteLink are for the owner.
	SeenRoute, SeenAction, PurgeLink, DeleteLink string
}

// Feed is one page of cards.
type Feed struct {
	Cards         []Card
	Newest, Older string // links, each empty where there is no such page
	SeeAll        string // an action, or empty
}

// Upload is a turn that has not arrived in full.
type Upload struct {
	ID, Agent, Headline string
	Received, Parts     int
	At                  time.Time
}

// Home is the inbox and the list of rooms.
type Home struct {
	Feed
	Waiting         Waiting
	Series          []Revision // the latest of each series that has open threads
	Rooms, Archived []Room
	// OnlyRoom names the room of the inbox, for a guest who has links to several.
	OnlyRoom string
}

// Waiting lists the comments that wait for the reader.
type Waiting struct {
	Comments []WaitingComment
	// More says that older ones wait too.
	More       bool
	DismissAll string // an action, or empty
}

// WaitingComment is an agent's comment, which has the action Dismiss, or else a guest's that is to be forwarded.
type WaitingComment struct {
	ID, Author, Room, Path, Excerpt string
	At                              time.Time
	// Link leads to it in its turn, and Page to its thread alone, which needs no scripts.
	Link, Page, Dismiss string
}

// Activity is a room's cards or, when Period is set, its digest.
type Activity struct {
	Feed
	Uploads           []Upload
	Period            string
	DayLink, WeekLink string
	Digest            []AgentDigest
}

// AgentDigest is one agent's share of a period.
type AgentDigest struct {
	Agent  string
	Turns  int
	Totals diff.Summary
	Latest []Card
}

// Workspaces is the Workspace tab. Its stage holds at most one of Review, Purged and Composite.
type Workspaces struct {
	Unseen             *Unseen
	Agents, Composites []Choice
	Uploads            []Upload
	History            Feed
	Open               string // the id of the turn on the stage
	Deleted            bool   // whether that turn is gone
	// Notice says what happened since the page was drawn.
	Notice, NoticeLink string

	Review    *Review
	Purged    *Card
	Composite *Composite
}

// Choice is a workspace or a composite in the tab's sidebar.
type Choice struct {
	Name, Detail, Link string
	Unseen             string // a count, or empty
	Current            bool
}

// Composite is a named set of workspaces.
type Composite struct {
	Name, Purpose string
	Members       []Member
}

// Member is one workspace of a composite.
type Member struct {
	Name, Purpose, Link     string
	Room, Agent, Repository string // Room is empty for the composite's own
	Turns                   int
	Unseen                  string
	// Latest is nil without turns. Its view and totals are those of the whole workspace.
	Latest *Card
}

func (c *Composite) totals() (sum diff.Summary) {
	for _, member := range c.Members {
		if member.Latest != nil {
			sum.Files += member.Latest.Totals.Files
			sum.Additions += member.Latest.Totals.Additions
			sum.Deletions += member.Latest.Totals.Deletions
		}
	}
	return sum
}

func (c *Card) headline() string { return cmp.Or(c.Headline, c.Title, "No summary") }

func (w *Workspaces) vacant() bool { return w.Open == "" && w.Composite == nil }

// StateWords says what a view's state means. It is empty for one that is ready.
func StateWords(view archive.View) string {
	words := "The changes could not be captured, which does not mean that there were none."
	switch view.State {
	case archive.StateReady:
		return ""
	case archive.StateNotGit:
		words = "The agent worked in a folder that git does not track, so there is nothing to compare."
	}
	if view.Reason != "" {
		words += " Reason: " + view.Reason
	}
	return words
}

// Caveats lists what is missing from a view, of whose listed files omitted have no rows.
func Caveats(view archive.View, omitted int) (all []string) {
	if view.Truncated {
		all = append(all, "The source cut this patch short, so some changes are missing.")
	}
	if view.PreviewOnly {
		all = append(all, "This is a preview: the source sent only the start of the review.")
	}
	if n := view.HiddenFiles; n > 0 {
		all = append(all, "The source left "+plural(n, "changed file")+" out of the list.")
	}
	if omitted > 0 {
		files := plural(omitted, "listed file")
		all = append(all, "The changes of "+files+" are not shown. The reason stands under each name.")
	}
	return all
}

func shortRevision(revision string) string {
	if len(revision) == 40 || len(revision) == 64 {
		return revision[:10]
	}
	return revision
}

// Unseen lists turns where no single diff of them can be made, and says why.
type Unseen struct {
	Note  string
	Cards []Card
}
