package pages

import (
	"net/http"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

func (s *Site) cards(c *web.Context, shell *views.Shell, at address, filter model.ReviewFilter) (views.Feed, error) {
	draw := func(review *model.Review) views.Card { return cardOf(c.Caller, review, at) }
	return s.feed(c, shell, at, filter, draw)
}

func (s *Site) homePage(c *web.Context) error {
	at := address{cursor: c.QueryParam("cursor")}
	shell, err := s.shell(c, at)
	if err != nil {
		return err
	}
	var home views.Home
	if home.Feed, err = s.cards(c, shell, at, model.ReviewFilter{Unseen: true}); err != nil {
		return err
	}
	if home.Waiting, err = s.waiting(c, at); err != nil {
		return err
	}
	if home.Series, err = s.openSeries(c, at); err != nil {
		return err
	}
	callers := access.CallersOf(c)
	if len(callers) > 1 {
		home.OnlyRoom = c.Caller.Room
	}
	for _, caller := range callers {
		if err := s.addRooms(c, caller, &home); err != nil {
			return err
		}
	}
	return render(c, http.StatusOK, views.HomePage(shell, &home))
}

// openSeries lists the series with open threads, on the first page of the inbox.
func (s *Site) openSeries(c *web.Context, at address) (all []views.Revision, err error) {
	if at.cursor != "" {
		return nil, nil
	}
	open, err := s.Hub.SeriesWithOpenThreads(c.Ctx, c.Caller)
	for _, series := range open {
		line := lineOf(&series.Latest)
		line.Repository, line.Comments.Open = series.Latest.Repository, series.OpenThreads
		all = append(all, views.Revision{Number: series.Latest.Revision, Card: line})
	}
	return all, err
}

func (s *Site) addRooms(c *web.Context, caller model.Caller, home *views.Home) error {
	rooms, err := s.Hub.Rooms(c.Ctx, caller)
	for _, room := range rooms {
		if room.Archived {
			home.Archived = append(home.Archived, roomOf(room))
		} else {
			home.Rooms = append(home.Rooms, roomOf(room))
		}
	}
	return err
}

func (s *Site) activityPage(c *web.Context, shell *views.Shell, at address) (err error) {
	activity := views.Activity{
		Period:   at.digest,
		DayLink:  address{room: at.room, digest: "day"}.String(),
		WeekLink: address{room: at.room, digest: "week"}.String(),
	}
	if at.digest != "" {
		shell.Refresh = at.String()
		activity.Digest, err = s.digestOf(c, at)
	} else if activity.Feed, err = s.cards(c, shell, at, model.ReviewFilter{}); err == nil && at.cursor == "" {
		activity.Uploads, err = s.pendingUploads(c, at.room)
	}
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.ActivityPage(shell, &activity))
}

func (s *Site) digestOf(c *web.Context, at address) (agents []views.AgentDigest, err error) {
	digest, err := s.Hub.Digest(c.Ctx, c.Caller, at.room, at.digest)
	for _, agent := range digest.Agents {
		share := views.AgentDigest{Agent: agent.Agent, Turns: agent.Turns, Totals: summaryOf(agent.Totals)}
		for i := range agent.Latest {
			share.Latest = append(share.Latest, lineOf(&agent.Latest[i]))
		}
		agents = append(agents, share)
	}
	return agents, err
}
