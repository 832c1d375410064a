package pages

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/views"
)

// turnTab builds the Workspace tab for one request.
type turnTab struct {
	*handlers
	views.Workspaces
	c      echo.Context
	shell  *views.Shell
	at     address
	status int
}

func (s *handlers) workspacePage(c echo.Context, shell *views.Shell, at address) error {
	tab := &turnTab{handlers: s, c: c, shell: shell, at: at, status: http.StatusOK}
	shell.Refresh = at.with("since", "0")
	workspaces, err := s.hub.Workspaces(c.Request().Context(), access.CallerOf(c), at.room)
	if err != nil {
		return err
	}
	var chosen model.WorkspaceKey
	if at.composite != "" {
		tab.Composite, err = s.compositeOf(c, at)
	} else {
		chosen, err = tab.openTurn(workspaces)
	}
	if err = cmp.Or(err, tab.fillSidebar(workspaces, chosen)); err != nil {
		return err
	}
	return render(c, tab.status, views.WorkspacePage(shell, &tab.Workspaces))
}

func (t *turnTab) fillSidebar(workspaces []model.Workspace, chosen model.WorkspaceKey) error {
	for _, w := range workspaces {
		if w.Latest != nil {
			t.Agents = append(t.Agents, views.Choice{
				Name: w.Agent, Detail: w.Repository, Link: workspaceAddress(w.WorkspaceKey).String(),
				Unseen: unseenOf(w), Current: w.WorkspaceKey == chosen,
			})
		}
	}
	// By name, so that a new turn does not move the list under the pointer.
	slices.SortFunc(t.Agents, func(a, b views.Choice) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Detail, b.Detail))
	})
	names, err := t.hub.CompositeNames(t.c.Request().Context(), access.CallerOf(t.c), t.at.room)
	for _, name := range names {
		t.Composites = append(t.Composites, views.Choice{Name: name, Link: model.CompositePath(t.at.room, name), Current: name == t.at.composite})
	}
	if err == nil {
		t.Uploads, err = t.pendingUploads(t.c, t.at.room)
	}
	return err
}

func unseenOf(w model.Workspace) string {
	switch {
	case w.Unseen == 0:
		return ""
	case w.Unseen == model.MaxUnseen && w.Turns > w.Unseen:
		return strconv.Itoa(w.Unseen) + "+"
	}
	return strconv.Itoa(w.Unseen)
}

// openTurn shows the turn that the address names, or else the latest of its agent, or else of the room.
func (t *turnTab) openTurn(workspaces []model.Workspace) (key model.WorkspaceKey, err error) {
	id := cmp.Or(t.at.turn, latestOf(workspaces, t.at))
	if id == "" {
		return key, nil
	}
	review, err := t.hub.ReviewOrDeleted(t.c.Request().Context(), access.CallerOf(t.c), id)
	if err != nil {
		return key, err
	} else if review.Room != t.at.room {
		return key, model.NotFound("review")
	}
	key = model.WorkspaceKey{Room: review.Room, Agent: review.Agent, Repository: review.Repository}
	if i := slices.IndexFunc(workspaces, func(w model.Workspace) bool { return w.Agent == key.Agent }); i >= 0 && review.Status == model.StatusDeleted {
		key = workspaces[i].WorkspaceKey // a deleted turn no longer knows its repository
	}
	t.Open, t.at = id, address{room: key.Room, tab: workspaceTab, turn: id, view: t.at.view, cursor: t.at.cursor}
	if t.History, err = t.feed(t.c, t.shell, t.at, model.ReviewFilter{Agent: &key.Agent, Repository: &key.Repository}, t.historyLine); err != nil {
		return key, err
	}
	latest := latestOf(workspaces, workspaceAddress(key))
	t.shell.Refresh += "&latest=" + latest + "&status=" + stateOf(review)
	if refreshing(t.c) {
		t.notice(review, key, latest)
		return key, nil
	}
	return key, t.stage(review)
}

func latestOf(workspaces []model.Workspace, at address) (id string) {
	for _, w := range workspaces {
		if w.Latest != nil && (at.agent == "" || w.Agent == at.agent) && (at.repository == nil || w.Repository == *at.repository) {
			return w.Latest.ID
		}
	}
	return ""
}

// historyLine links to a turn in the view that is open, if it has that view.
func (t *turnTab) historyLine(review *model.Review) views.Card {
	line, at := lineOf(review), t.at
	if at.turn = review.ID; !slices.ContainsFunc(review.Views, func(v model.View) bool { return v.Name == at.view }) {
		at.view = ""
	}
	line.Link = at.String()
	return line
}

func (t *turnTab) stage(review model.StoredReview) (err error) {
	switch review.Status {
	case model.StatusDeleted:
		t.status, t.Deleted = http.StatusGone, true
	case model.StatusPurged:
		t.status, t.Purged = http.StatusGone, new(cardOf(access.CallerOf(t.c), &review.Review, t.at))
	default:
		err = t.stageTurn(review)
	}
	return err
}

// stateOf tells a preview from the whole review that takes its place.
func stateOf(review model.StoredReview) string {
	if review.Status == model.StatusReady && review.Views[0].PreviewOnly {
		return "preview"
	}
	return review.Status
}

// notice compares the workspace with what it was when the page was drawn.
func (t *turnTab) notice(review model.StoredReview, key model.WorkspaceKey, latest string) {
	switch changed := stateOf(review) != t.c.QueryParam("status"); {
	case changed && review.Status == model.StatusReady:
		t.Notice, t.NoticeLink = "The whole review has arrived", t.at.String()
	case changed:
		t.Notice, t.NoticeLink = "This turn was "+review.Status, t.at.String()
	case latest != "" && latest != review.ID && latest != t.c.QueryParam("latest"):
		t.Notice, t.NoticeLink = "New turn from "+key.Agent, address{room: key.Room, tab: workspaceTab, turn: latest}.String()
	}
}

func (s *handlers) compositeOf(c echo.Context, at address) (*views.Composite, error) {
	found, err := s.hub.Composite(c.Request().Context(), access.CallerOf(c), at.room, at.composite)
	composite := &views.Composite{Name: found.Name, Purpose: found.Purpose}
	for _, m := range found.Members {
		member := views.Member{Name: m.Name, Purpose: m.Purpose, Agent: m.Agent, Repository: m.Repository, Turns: m.Turns, Unseen: unseenOf(m.Workspace)}
		if m.Room != at.room {
			member.Room = m.Room
		}
		target := workspaceAddress(m.WorkspaceKey)
		if m.Latest != nil {
			whole, line := m.Latest.Workspace(), lineOf(m.Latest)
			line.View, line.Totals, line.Warnings = archive.View(whole.ViewInfo), summaryOf(whole.Totals), viewWarnings(whole)
			member.Latest, target = &line, turnAddress(m.Latest)
			target.view = whole.Name
		}
		member.Link = target.String()
		composite.Members = append(composite.Members, member)
	}
	return composite, err
}
