package pages

import (
	"net/url"

	"github.com/quire-review/quire/internal/comments/markdown"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/views"
)

const maxWaiting = 50

// waiting lists the comments that wait for the reader, on the first page of the inbox.
func (s *Site) waiting(c *web.Context, at address) (list views.Waiting, err error) {
	if at.cursor != "" {
		return list, nil
	}
	comments, err := s.Hub.Waiting(c.Ctx, c.Caller, maxWaiting+1)
	if len(comments) > maxWaiting {
		comments, list.More = comments[:maxWaiting], true
	}
	var replies []string
	for _, comment := range comments {
		entry := waitingEntryOf(&comment)
		if comment.State != model.CommentHeld {
			entry.Dismiss = at.action(dismissPath(comment.ID))
			replies = append(replies, comment.ID)
		}
		list.Comments = append(list.Comments, entry)
	}
	if len(replies) > 1 { // up to the newest shown, so that one which arrives meanwhile stays
		list.DismissAll = at.action(dismissPath(replies[0]), "earlier", "true")
	}
	return list, err
}

func dismissPath(comment string) string { return "/inbox/" + url.PathEscape(comment) + "/dismiss" }

func waitingEntryOf(comment *model.WaitingComment) views.WaitingComment {
	turn, view := turnAddress(&comment.Turn), comment.Origin.View
	if view == archive.Workspace { // a comparison is each reader's own, so its threads are shown in the turn
		turn.view = view
	}
	anchor := "#comment-" + comment.ID
	entry := views.WaitingComment{
		ID: comment.ID, Author: comment.Author.Name, Room: comment.Turn.Room, Path: comment.Origin.Path,
		Excerpt: markdown.Excerpt(comment.Body), At: comment.CreatedAt,
		Link: turn.String() + anchor,
		Page: commentsAddressOf(comment.Turn.ID, turn, turn.view).only(comment.Thread).with() + anchor,
	}
	if comment.Turn.Status != model.StatusReady {
		entry.Link = entry.Page
	}
	return entry
}
