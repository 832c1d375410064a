package views

import (
	"cmp"
	"slices"
	"time"
)

// Thread is a comment and its replies.
type Thread struct {
	ID string
	// Path is empty for the whole review, and Lines for a whole file.
	Path, Lines string
	// Link leads to its lines, if they are in the view, and Page to the thread alone.
	Link, Page         string
	Outdated, Resolved bool
	// Elsewhere says that it is still true of the code, but not in this view.
	Elsewhere bool
	Quote     []QuotedLine
	Comments  []Comment
	// These count what only Page shows.
	OmittedLines, OmittedReplies int
	// Reply is nil, and the action Toggle empty, where there are no forms.
	Reply  *Composer
	Toggle string
}

// QuotedLine is a line as it stood when it was commented on.
type QuotedLine struct {
	Kind, Text string
}

// Comment is one message of a thread.
type Comment struct {
	ID, Author, Kind, State string
	HTML                    string
	At                      time.Time
	Edited, Deleted         bool
	Attachments             []Attachment
	// EditLink and DeleteLink lead to the page with Editor or the action Delete set. Forward is an action.
	EditLink, DeleteLink, Forward string
	Decline                       string // an action, which goes with Forward
	Version                       int64  // the one that Forward sends on
	Editor                        *Composer
	Delete, Cancel                string
}

// Attachment is a file of a comment.
type Attachment struct {
	ID, Name, Size, URL string
	Image               bool
}

// Composer is a form that writes a comment.
type Composer struct {
	Action string
	// Key makes one comment of a form that is sent twice.
	Key, Body string
	// Attached are the files that the comment keeps unless they are unticked.
	Attached []Attachment
	Refusal  string
	Open     bool
}

// Subject is what a new comment is about, as it was typed.
type Subject struct {
	Path, Side, Line, EndLine string
	// File is the position of the file that was linked, which had LinkedPath.
	File, LinkedPath string
}

// Comments is the page that lists threads and holds their forms.
type Comments struct {
	Title, Back string
	Tabs        []Tab
	View        string
	// All leads from a single thread to the list.
	All     string
	Threads []Thread
	Total   int
	// Notice says what the last form did, and Refusal why it did not.
	Notice, Refusal string
	// Typed is the text of a refused form that is no longer on the page.
	Typed string
	// New is nil for a reader who cannot comment, and ReadOnly says why.
	New      *Composer
	Subject  Subject
	ReadOnly string
	// Send is the action that sends the reader's Drafts. A Guest's go to the owner.
	Send, Prompt string
	Drafts       int
	Guest        bool
	// LaterDrafts counts the drafts in later turns. Recipient is as the API names it.
	LaterDrafts int
	Recipient   string
	// JustSent turns sending off on the page that follows a send, where the second click of a double one would land.
	JustSent bool
	// First and Next are links, each empty where there is no such page.
	First, Next string
}

// CommentLinks leads from a review to its comments.
type CommentLinks struct {
	Total int
	// List is the page of all. Its form starts at the linked row, which Subject words, or is empty.
	List, Subject string
	// Omitted says that the page has no room for all of its rows' threads.
	Omitted bool
}

// Inset is the threads that stand at a byte of a block's rows.
type Inset struct {
	At      int
	Threads []Thread
}

// CommentCounts are those of a card. Held counts guests' comments that wait for the owner.
type CommentCounts struct {
	Open, Held int
}

// rowsBefore returns the rows between an inset and the one before it. The last run has the index len(b.Insets).
func (b *Block) rowsBefore(inset int) string {
	start, end := 0, len(b.Rows)
	if inset > 0 {
		start = b.Insets[inset-1].At
	}
	if inset < len(b.Insets) {
		end = b.Insets[inset].At
	}
	return b.Rows[start:end]
}

// A threadContext is where a thread is drawn, which decides its controls.
type threadContext int

const (
	amongRows  threadContext = iota // it links to its page
	inList                          // it names its file, and has forms
	inTemplate                      // it has buttons for a script to bind
)

// badgeWords has the badges of comments, of threads, and of text that a script has not saved.
var badgeWords = map[string]struct{ label, meaning string }{
	"draft":      {label: "Draft", meaning: "Only you see it until you send it"},
	"held":       {label: "Waiting for the owner", meaning: "The agent gets it once the owner forwards it"},
	"declined":   {label: "Declined", meaning: "The owner has chosen not to forward it to the agent"},
	"queued":     {label: "Queued", meaning: "The agent gets it at the start of its next turn"},
	"sent":       {label: "Sent", meaning: "The agent gets it at the first chance"},
	"delivered":  {label: "Delivered", meaning: "The agent has received it"},
	"answered":   {label: "Answered", meaning: "The agent has replied or resolved it"},
	"resolved":   {label: "Resolved", meaning: "Nothing more is to be done"},
	"outdated":   {label: "Outdated", meaning: "The quoted lines no longer stand in the code"},
	"elsewhere":  {label: "Not in this view", meaning: "Its file or lines are not part of this view"},
	"unfinished": {label: "Unfinished", meaning: "You have not saved this text"},
	"unsaved":    {label: "Not saved", meaning: "It is saved once the server answers"},
}

func (t *Thread) states() (states []string) {
	if t.Resolved {
		states = append(states, "resolved")
	}
	if t.Outdated {
		states = append(states, "outdated")
	}
	if t.Elsewhere {
		states = append(states, "elsewhere")
	}
	return states
}

func (t *Thread) offersForwarding() bool {
	return slices.ContainsFunc(t.Comments, func(c Comment) bool { return c.Forward != "" })
}

// threadWithEveryPart is for a script to fill, and to remove from what a thread lacks.
func threadWithEveryPart() *Thread {
	whole := Comment{Edited: true, Forward: "#", Decline: "#"}
	whole.Attachments = []Attachment{{Image: true}, {Image: false}}
	return &Thread{Quote: []QuotedLine{{}}, Comments: []Comment{whole, {Deleted: true}}}
}

func (c *Comments) title() string { return "Comments on " + cmp.Or(c.Title, "a review") }

// SendingWords says what became of a batch of comments that entered a state.
func SendingWords(count int, state string) string {
	switch {
	case count == 0:
		return "There was nothing to send."
	case state == "held":
		return "Sent " + plural(count, "comment") + " to the owner, who decides what reaches the agent."
	case state == "queued":
		return "Queued " + plural(count, "comment") + " for the agent's next turn."
	}
	return "Sent " + plural(count, "comment") + " to the agent."
}

func (c *Comments) draftWords() string {
	words := plural(c.Drafts, "draft") + " that only you can see"
	if c.LaterDrafts == 0 {
		return words
	}
	later := "revisions"
	if c.Recipient == "agent" || c.Recipient == "owner" { // only a room has those
		later = "turns"
	}
	return words + ", " + count(int64(c.LaterDrafts)) + " of them in later " + later
}

func moreReplies(n int) string {
	if n == 1 {
		return "1 more reply"
	}
	return count(int64(n)) + " more replies"
}

// textareaContent starts with the newline that a browser drops.
func textareaContent(text string) string { return "\n" + valid(text) }
