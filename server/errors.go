package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/pages"
	"github.com/quire-review/quire/server/internal/rest"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

// statusClientGone is nginx's status for a request whose client has left, so that it does not count as a success.
const statusClientGone = 499

var errStopping = model.Errorf(model.CodeUnavailable, "this server is stopping; try again shortly")

// An errorHandler answers every request whose handler has failed.
type errorHandler struct {
	log    *slog.Logger
	assets views.Assets
}

func (s errorHandler) handle(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	if errors.Is(err, context.Canceled) {
		if c.Request().Context().Err() != nil {
			c.Response().WriteHeader(statusClientGone)
			return
		}
		err = errStopping
	}
	status, refusal := web.Explain(s.log, err)
	if status == http.StatusServiceUnavailable {
		rest.FailOuterReply(c.Request().Context(), refusal)
	}
	web.AdviseRetry(c, status, refusal)
	if !wantsPage(c.Request().URL.Path) {
		err = c.JSON(status, map[string]*model.Error{"error": refusal})
	} else {
		err = pages.RenderError(c, status, refusal, s.assets)
	}
	if err != nil {
		s.log.Debug("send an error reply", "error", err)
	}
}

func wantsPage(path string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return top != "api" && top != "rooms" && top != "mcp" && top != "healthz" && top != "metrics"
}

func describePanic(_ echo.Context, err error, stack []byte) error {
	return fmt.Errorf("panic: %w\n%s", err, stack)
}
