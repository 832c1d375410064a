package rest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

// A room's name may hold slashes, so these routes read their paths from the end.
func (s *handlers) letagentsRoutes() []web.Route {
	return []web.Route{
		web.Post("/rooms/*", model.RolePublish, s.postToRoom),
		web.Get("/rooms/*", model.RoleRead, s.getWorkPage),
	}
}

const messagePrefix = "msg_"

// cutLast splits a path before its last part.
func cutLast(path string) (rest, last string) {
	i := strings.LastIndexByte(path, '/')
	return path[:max(i, 0)], path[i+1:]
}

func roomPathOf(c echo.Context) string { return strings.TrimPrefix(c.Request().URL.Path, "/rooms/") }

func (s *handlers) postToRoom(c echo.Context) error {
	room, action := cutLast(roomPathOf(c))
	if room == "" || action != "messages" && action != "agent-work" {
		return echo.ErrNotFound
	}
	p, err := access.CallerOf(c).Authorize(model.Publication{Room: room}) // before the body is read
	if err != nil {
		return err
	}
	if action == "messages" {
		return s.postMessage(c, p)
	}
	return s.postWork(c, p)
}

func (s *handlers) postMessage(c echo.Context, p model.Publication) error {
	message, err := readJSON[struct {
		Text     string `json:"text"`
		ClientID string `json:"client_message_id"`
	}](c)
	if err = cmp.Or(err, model.CheckName("client_message_id", message.ClientID), model.CheckText("text", message.Text, model.MaxSummaryBytes)); err != nil {
		return err
	}
	p.Summary, p.IdempotencyKey = message.Text, message.ClientID
	number, created, err := s.hub.AddMessage(c.Request().Context(), access.CallerOf(c), p)
	return reply(c, createdOrFound(created), map[string]string{"id": messagePrefix + strconv.FormatInt(number, 10)}, err)
}

type workRequest struct {
	Message string          `json:"source_message_id"`
	Summary json.RawMessage `json:"summary"`
	Page    *hub.ReviewPage `json:"review_page"`
}

type workReply struct {
	Attempt   string          `json:"attempt_id"`
	Room      string          `json:"room_id"`
	Message   string          `json:"source_message_id"`
	Agent     string          `json:"agent_key"`
	Revision  int64           `json:"revision"`
	Summary   json.RawMessage `json:"summary"`
	UpdatedAt time.Time       `json:"updated_at"`
}

func (s *handlers) postWork(c echo.Context, p model.Publication) error {
	request, err := readJSON[workRequest](c)
	if err != nil {
		return err
	}
	digits, isMessage := strings.CutPrefix(request.Message, messagePrefix)
	number, err := strconv.ParseInt(digits, 10, 64)
	if !isMessage || err != nil {
		return model.BadRequest("source_message_id must be the id of a message, such as msg_1")
	}
	work, err := s.hub.WorkOfMessage(c.Request().Context(), access.CallerOf(c), p.Room, number)
	if err != nil {
		return err
	}
	status, err := s.hub.AddWork(c.Request().Context(), &work, request.Summary, request.Page)
	return reply(c, createdOrFound(status == hub.WorkCreated), map[string]any{"status": status, "work": workReply{
		Attempt: work.IdempotencyKey, Room: work.Room, Message: request.Message, Agent: work.Agent,
		Revision: work.Revision, Summary: request.Summary, UpdatedAt: work.UpdatedAt,
	}}, err)
}

func (s *handlers) getWorkPage(c echo.Context) error {
	rest, attempt := cutLast(roomPathOf(c))
	room, action := cutLast(rest)
	if action != "agent-work" {
		return echo.ErrNotFound
	}
	work, err := s.hub.WorkOfAttempt(c.Request().Context(), access.CallerOf(c), room, attempt)
	if err != nil {
		return err
	}
	index, err := strconv.Atoi(c.QueryParam("review_page"))
	if err != nil || index < 0 {
		return model.BadRequest("review_page must be a whole number from 0")
	}
	status, page, err := s.hub.WorkPage(c.Request().Context(), work, index)
	return reply(c, http.StatusOK, map[string]any{"status": status, "page": page}, err)
}
