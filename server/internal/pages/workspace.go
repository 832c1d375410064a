package pages

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/views"
)

// turnTab builds the Workspace tab for one request.
type turnTab struct {
	*Site
	views.Workspaces
	c      *web.Context
	shell  *views.Shell
	at     address
	status int
}

func (s *Site) workspacePage(c *web.Context, shell *views.Shell, at address) error {
	tab := &turnTab{Site: s, c: c, shell: shell, at: at, status: http.StatusOK}
	shell.Refresh = at.with("since", "0")
	workspaces, err := s.Hub.Workspaces(c.Ctx, c.Caller, at.room)
	if err != nil {
		return err
	}
	var chosen model.WorkspaceKey
	if at.composite != "" {
		tab.Composite, err = s.compositeOf(c, at)
	} else {
		chosen, err = tab.openTurn(workspaces)
	}
	if err != nil {
		return err
	}
	if err := tab.fillSidebar(workspaces, chosen); err != nil {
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
	names, err := t.Hub.CompositeNames(t.c.Ctx, t.c.Caller, t.at.room)
	for _, name := range names {
		link := model.CompositePath(t.at.room, name)
		t.Composites = append(t.Composites, views.Choice{Name: name, Link: link, Current: name == t.at.composite})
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
	review, err := t.Hub.ReviewOrDeleted(t.c.Ctx, t.c.Caller, id)
	if err != nil {
		return key, err
	} else if review.Room != t.at.room {
		return key, model.NotFound("review")
	}
	key = review.WorkspaceKey()
	i := slices.IndexFunc(workspaces, func(w model.Workspace) bool { return w.Agent == key.Agent })
	if i >= 0 && review.Status == model.StatusDeleted {
		key = workspaces[i].WorkspaceKey // a deleted turn no longer knows its repository
	}
	t.Open, t.at = id, address{room: key.Room, tab: workspaceTab, turn: id, view: t.at.view, cursor: t.at.cursor}
	filter := model.ReviewFilter{Agent: &key.Agent, Repository: &key.Repository}
	if t.History, err = t.feed(t.c, t.shell, t.at, filter, t.historyLine); err != nil {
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
		ofAgent := at.agent == "" || w.Agent == at.agent
		if w.Latest != nil && ofAgent && (at.repository == nil || w.Repository == *at.repository) {
			return w.Latest.ID
		}
	}
	return ""
}

// historyLine links to a turn in the view that is open, if it has that view.
func (t *turnTab) historyLine(review *model.Review) views.Card {
	line, at := lineOf(review), t.at
	at.turn = review.ID
	if !slices.ContainsFunc(review.Views, func(v model.ViewTotals) bool { return v.Name == at.view }) {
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
		t.status, t.Purged = http.StatusGone, new(cardOf(t.c.Caller, &review.Review, t.at))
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
	changed := stateOf(review) != t.c.QueryParam("status")
	switch {
	case changed && review.Status == model.StatusReady:
		t.Notice, t.NoticeLink = "The whole review has arrived", t.at.String()
	case changed:
		t.Notice, t.NoticeLink = "This turn was "+review.Status, t.at.String()
	case latest != "" && latest != review.ID && latest != t.c.QueryParam("latest"):
		t.Notice = "New turn from " + key.Agent
		t.NoticeLink = address{room: key.Room, tab: workspaceTab, turn: latest}.String()
	}
}

func (s *Site) compositeOf(c *web.Context, at address) (*views.Composite, error) {
	found, err := s.Hub.Composite(c.Ctx, c.Caller, at.room, at.composite)
	composite := &views.Composite{Name: found.Name, Purpose: found.Purpose}
	for _, m := range found.Members {
		member := views.Member{
			Name: m.Name, Purpose: m.Purpose, Agent: m.Agent, Repository: m.Repository,
			Turns: m.Turns, Unseen: unseenOf(m.Workspace),
		}
		if m.Room != at.room {
			member.Room = m.Room
		}
		target := workspaceAddress(m.WorkspaceKey)
		if m.Latest != nil {
			whole, line := m.Latest.Workspace(), lineOf(m.Latest)
			line.View, line.Totals = archive.View(whole.ViewInfo), summaryOf(whole.Totals)
			line.Warnings = viewWarnings(whole)
			member.Latest, target = &line, turnAddress(m.Latest)
			target.view = whole.Name
		}
		member.Link = target.String()
		composite.Members = append(composite.Members, member)
	}
	return composite, err
}
