package rest

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

const messagePrefix = "msg_"

// cutLast splits a path before its last part.
func cutLast(path string) (rest, last string) {
	i := strings.LastIndexByte(path, '/')
	return path[:max(i, 0)], path[i+1:]
}

func roomPathOf(c *web.Context) string { return strings.TrimPrefix(c.Request().URL.Path, "/rooms/") }

func (s *API) postToRoom(c *web.Context) error {
	room, action := cutLast(roomPathOf(c))
	if room == "" || action != "messages" && action != "agent-work" {
		return echo.ErrNotFound
	}
	p, err := c.Caller.Authorize(model.Publication{Room: room}) // before the body is read
	if err != nil {
		return err
	}
	if action == "messages" {
		return s.postMessage(c, p)
	}
	return s.postWork(c, p)
}

func (s *API) postMessage(c *web.Context, p model.Publication) error {
	message, err := readJSON[struct {
		Text     string `json:"text"`
		ClientID string `json:"client_message_id"`
	}](c)
	if err != nil {
		return err
	}
	if err := model.CheckName("client_message_id", message.ClientID); err != nil {
		return err
	}
	if err := model.CheckText("text", message.Text, model.MaxSummaryBytes); err != nil {
		return err
	}
	p.Summary, p.IdempotencyKey = message.Text, message.ClientID
	number, created, err := s.Hub.AddMessage(c.Ctx, c.Caller, p)
	id := messagePrefix + strconv.FormatInt(number, 10)
	return reply(c, createdOrFound(created), map[string]string{"id": id}, err)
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

func (s *API) postWork(c *web.Context, p model.Publication) error {
	request, err := readJSON[workRequest](c)
	if err != nil {
		return err
	}
	digits, isMessage := strings.CutPrefix(request.Message, messagePrefix)
	number, err := strconv.ParseInt(digits, 10, 64)
	if !isMessage || err != nil {
		return model.BadRequest("source_message_id must be the id of a message, such as msg_1")
	}
	work, err := s.Hub.WorkOfMessage(c.Ctx, c.Caller, p.Room, number)
	if err != nil {
		return err
	}
	status, err := s.Hub.AddWork(c.Ctx, &work, request.Summary, request.Page)
	return reply(c, createdOrFound(status == hub.WorkCreated), map[string]any{"status": status, "work": workReply{
		Attempt: work.IdempotencyKey, Room: work.Room, Message: request.Message, Agent: work.Agent,
		Revision: work.Revision, Summary: request.Summary, UpdatedAt: work.UpdatedAt,
	}}, err)
}

func (s *API) getWorkPage(c *web.Context) error {
	rest, attempt := cutLast(roomPathOf(c))
	room, action := cutLast(rest)
	if action != "agent-work" {
		return echo.ErrNotFound
	}
	work, err := s.Hub.WorkOfAttempt(c.Ctx, c.Caller, room, attempt)
	if err != nil {
		return err
	}
	index, err := strconv.Atoi(c.QueryParam("review_page"))
	if err != nil || index < 0 {
		return model.BadRequest("review_page must be a whole number from 0")
	}
	status, page, err := s.Hub.WorkPage(c.Ctx, work, index)
	return reply(c, http.StatusOK, map[string]any{"status": status, "page": page}, err)
}
