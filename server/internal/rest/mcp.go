package rest

import (
	"bytes"
	"io"
	"net/http"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/bytedance/sonic"
	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/agent/mcpserver"
	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

// mcpRoutes admits any role: each tool calls the API with the caller's own token, and is checked there.
func (s *handlers) mcpRoutes() []web.Route {
	var once sync.Once // most processes never get an MCP request
	var tools http.Handler
	serve := func(c echo.Context) error {
		request := c.Request()
		if bearerToken(request.Header) == "" {
			return access.Unauthorized(c, "send a valid key or token as a bearer token; MCP takes no browser session")
		}
		// Read here, a body that is too large or cut short gets the same refusal as on other routes.
		body, err := s.readMCPCall(c)
		if err != nil {
			return err
		}
		request.Body = io.NopCloser(bytes.NewReader(body))
		once.Do(func() { tools = s.newMCPHandler(c.Echo()) })
		return serveNested(c, tools)
	}
	return []web.Route{web.Post("/mcp", model.RoleRead, serve).With(web.Bulky)}
}

// readMCPCall allows a large body only for attachments, and only from a caller who may write them.
func (s *handlers) readMCPCall(c echo.Context) ([]byte, error) {
	tooLarge := web.BodyTooLarge("a request's body", s.maxBody)
	limit, pastLimit := s.maxBody, tooLarge
	if access.CallerOf(c).Role.Includes(model.RolePublish) {
		limit, pastLimit = limit+maxInlineBytes, model.ErrAttachmentsTooLarge
	}
	if err := web.LimitBody(c, limit, pastLimit); err != nil {
		return nil, err
	}
	body, err := io.ReadAll(c.Request().Body)
	if err != nil || int64(len(body)) <= s.maxBody {
		return body, err
	}
	var call struct{ Params struct{ Name string } }
	if sonic.ConfigStd.Unmarshal(body, &call) != nil || !mcpserver.TakesAttachments(call.Params.Name) {
		return nil, tooLarge
	}
	return body, nil
}

func (s *handlers) newMCPHandler(routes http.Handler) http.Handler {
	version := "unknown"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	return mcpserver.NewHandler(version, func(header http.Header) *client.Client {
		return client.InProcess(routes, s.origin, bearerToken(header))
	})
}

func bearerToken(header http.Header) string {
	if scheme, token, _ := strings.Cut(header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}
