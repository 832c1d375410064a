package pages

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/quire-review/quire/internal/comments/markdown"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/views"
)

const (
	cardsPerPage = 20
	// maxLiveCards is how far a page grows with new turns before its oldest drop off.
	maxLiveCards = 200
)

// lineOf returns as much of a card as a list of turns shows.
func lineOf(review *model.Review) views.Card {
	return views.Card{
		ID: review.ID, Link: turnAddress(review).String(), Title: review.Title, At: review.CreatedAt,
		Headline: markdown.Headline(review.Summary), Seen: review.Seen, Purged: review.Status == model.StatusPurged,
		View: archive.View(review.Views[0].ViewInfo), Totals: summaryOf(review.Views[0].Totals),
		Verdicts: verdictsOf(review, turnAddress(review)),
	}
}

// cardOf returns a card whose controls lead back to the page at.
func cardOf(caller model.Caller, review *model.Review, at address) views.Card {
	card, path := lineOf(review), model.ReviewPath(review.ID)
	card.Room, card.RoomLink = review.Room, model.RoomPath(review.Room)
	card.Agent, card.Repository = cmp.Or(review.Agent, "Review"), review.Repository
	card.Summary, card.Warnings = markdown.HTML(review.Summary), warningsOf(review)
	card.Permalink, card.SeenRoute, card.SeenAction = path, "/api/v1"+path+"/seen", at.action(path+"/seen")
	if caller.IsOwner() {
		card.DeleteLink = at.action(path + deleting)
		if !card.Purged {
			card.PurgeLink = at.action(path + purging)
		}
	}
	for i, listed := range review.FirstFiles {
		entry := views.Entry{File: diff.File{
			Index: i, Path: listed.Path, Status: diff.Status(listed.Status),
			Additions: listed.Additions, Deletions: listed.Deletions,
		}}
		if !card.Purged {
			entry.Link = turnAddress(review).with("file", strconv.Itoa(i))
		}
		card.Files = append(card.Files, entry)
	}
	return card
}

func summaryOf(totals model.Totals) diff.Summary {
	return diff.Summary{Files: totals.Files, Additions: totals.Additions, Deletions: totals.Deletions}
}

// warningsOf words the state of every view. What holds for only one of them bears its name.
func warningsOf(review *model.Review) (all []string) {
	first, last := viewWarnings(review.Views[0]), viewWarnings(review.Workspace())
	for _, warning := range first {
		if !slices.Contains(last, warning) {
			warning = views.ViewLabel(review.Views[0].Name) + " · " + warning
		}
		all = append(all, warning)
	}
	for _, warning := range last {
		if !slices.Contains(first, warning) {
			all = append(all, views.ViewLabel(review.Workspace().Name)+" · "+warning)
		}
	}
	return append(all, review.Notes...)
}

func viewWarnings(view model.ViewTotals) (all []string) {
	if words := views.StateWords(archive.View(view.ViewInfo)); words != "" {
		all = append(all, words)
	}
	if view.Warnings > 0 {
		all = append(all, "Parts of the patch were not as expected. The review says which.")
	}
	return append(all, views.Caveats(archive.View(view.ViewInfo), view.Omitted)...)
}

// refreshing reports whether a script asks for the regions of a page that is already shown. Its field since is
// where that page's list ended.
func refreshing(c *web.Context) bool { return c.QueryParams().Has("since") }

// feed lists one page of turns, each drawn by draw, and sets the shell's Refresh.
func (s *Site) feed(
	c *web.Context, shell *views.Shell, at address, filter model.ReviewFilter, draw func(*model.Review) views.Card,
) (feed views.Feed, err error) {
	filter.Room, filter.Cursor = at.room, at.cursor
	if filter.Limit, err = s.feedLength(c, filter); err != nil {
		return feed, err
	}
	page, err := s.Hub.Reviews(c.Ctx, c.Caller, filter)
	if err != nil {
		return feed, err
	}
	for i := range page.Reviews {
		if err := s.Hub.AddVerdicts(c.Ctx, c.Caller, &page.Reviews[i]); err != nil {
			return feed, err
		}
		feed.Cards = append(feed.Cards, draw(&page.Reviews[i]))
	}
	if at.cursor != "" {
		feed.Newest = at.page("").String()
	}
	if page.NextCursor != nil {
		feed.Older = at.page(*page.NextCursor).String()
	}
	if slices.ContainsFunc(feed.Cards, func(card views.Card) bool { return !card.Seen }) {
		feed.SeeAll = at.page("").action("/seen", "newest", feed.Cards[0].ID)
	}
	shell.Refresh = at.with("since", *cmp.Or(page.NextCursor, new("0")))
	return feed, s.countComments(c, feed.Cards)
}

func (s *Site) countComments(c *web.Context, cards []views.Card) error {
	ids := make([]string, len(cards))
	for i := range cards {
		ids[i] = cards[i].ID
	}
	tallies, err := s.Hub.ThreadCounts(c.Ctx, c.Caller, ids)
	for i := range cards {
		cards[i].Comments = views.CommentCounts(tallies[cards[i].ID])
	}
	return err
}

// feedLength lets a page that is being read grow, so that new turns push no card off its end.
func (s *Site) feedLength(c *web.Context, filter model.ReviewFilter) (int, error) {
	if !refreshing(c) {
		return cardsPerPage, nil
	}
	oldest, err := web.Number(c.QueryParams(), "since", web.MaxOffset)
	if err != nil {
		return 0, err
	}
	filter.Limit = maxLiveCards
	n, err := s.Hub.CountSince(c.Ctx, c.Caller, filter, oldest)
	return max(n, cardsPerPage), err
}

func (s *Site) pendingUploads(c *web.Context, room string) (all []views.Upload, err error) {
	uploads, err := s.Hub.PendingUploads(c.Ctx, c.Caller, room)
	for _, u := range uploads {
		all = append(all, views.Upload{
			ID: u.ID, Agent: u.Agent, Headline: markdown.Headline(u.Summary),
			Received: len(u.Received), Parts: u.Parts, At: u.UpdatedAt,
		})
	}
	return all, err
}
