package pages

import (
	"net/url"

	"github.com/quire-review/quire/internal/model"
)

const (
	activityTab  = "activity"
	workspaceTab = "workspace"
)

// An address names a page: a review's own, a room's, or else the home page. Forms carry one in their action, so
// the way back is always built here and never taken from the request.
type address struct {
	review, room                 string
	tab, digest, cursor          string
	composite, agent, turn, view string
	from                         string  // the revision that the view since compares with
	commit                       string  // of a range
	repository                   *string // nil for the agent's last active one
}

func (a *address) fields() map[string]*string {
	return map[string]*string{
		"tab": &a.tab, "digest": &a.digest, "cursor": &a.cursor,
		"composite": &a.composite, "agent": &a.agent, "turn": &a.turn, "view": &a.view, "from": &a.from,
		"commit": &a.commit,
	}
}

func addressIn(room string, query url.Values) address {
	a := address{room: room}
	for name, field := range a.fields() {
		*field = model.FitName(query.Get(name))
	}
	if query.Has("repository") {
		a.repository = new(model.FitName(query.Get("repository")))
	}
	return a
}

// returnAddress reads what action wrote.
func returnAddress(query url.Values) address {
	a := addressIn("", query)
	if room := query.Get("room"); model.CheckRoom(room) == nil {
		a.room = room
	}
	a.review = model.FitName(query.Get("review"))
	return a
}

func turnAddress(review *model.Review) address {
	if review.Room == "" {
		return address{review: review.ID}
	}
	return address{room: review.Room, tab: workspaceTab, turn: review.ID}
}

func workspaceAddress(key model.WorkspaceKey) address {
	return address{room: key.Room, tab: workspaceTab, agent: key.Agent, repository: &key.Repository}
}

func (a address) query(extra ...string) string {
	query := url.Values{}
	for name, field := range a.fields() {
		extra = append(extra, name, *field)
	}
	for i := 0; i < len(extra); i += 2 {
		if extra[i+1] != "" {
			query.Set(extra[i], extra[i+1])
		}
	}
	if a.repository != nil {
		query.Set("repository", *a.repository)
	}
	if len(query) == 0 {
		return ""
	}
	return "?" + query.Encode()
}

func (a address) String() string { return a.with() }

// with returns the page's URL with more fields, as names and values in turn. Empty ones are left out.
func (a address) with(extra ...string) string {
	switch {
	case a.review != "":
		return model.ReviewPath(a.review) + a.query(extra...)
	case a.room != "":
		return model.RoomPath(a.room) + a.query(extra...)
	}
	return "/" + a.query(extra...)
}

// action returns the URL of a form that leads back to the page.
func (a address) action(path string, extra ...string) string {
	return path + a.query(append(extra, "room", a.room, "review", a.review)...)
}

func (a address) page(cursor string) address {
	a.cursor = cursor
	return a
}

func viewLink(id, view string) string { return model.ReviewPath(id) + "?view=" + url.QueryEscape(view) }
