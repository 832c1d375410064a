package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/api"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/views"
)

func (s *server) handleError(err error, c echo.Context) {
	if errors.Is(err, context.Canceled) || c.Response().Committed {
		return
	}
	f := s.explain(err)
	if f.Status == http.StatusTooManyRequests || errors.Is(err, api.ErrAnalysing) {
		c.Response().Header().Set("Retry-After", "1")
	}
	if !wantsPage(c.Request().URL.Path) {
		err = c.JSON(f.Status, map[string]*api.Error{"error": f})
	} else {
		err = render(c, f.Status, views.ErrorPage(errorTitle(f.Status), sentence(f.Message), s.assets))
	}
	if err != nil {
		s.log.Debug("send an error reply", "error", err)
	}
}

func wantsPage(path string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return top != "api" && top != "rooms" && top != "mcp" && top != "healthz"
}

// explain picks what the client learns of err. The text of an unexpected error goes only to the log.
func (s *server) explain(err error) *api.Error {
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return refusal
	}
	if e, ok := errors.AsType[*driver.Error](err); ok {
		return &api.Error{Status: engineStatus(e.Code), Code: e.Code, Message: e.Message}
	}
	if e, ok := errors.AsType[*echo.HTTPError](err); ok {
		code := strings.ReplaceAll(strings.ToLower(http.StatusText(e.Code)), " ", "_")
		return api.Errorf(e.Code, code, "this server has no route for that method and address")
	}
	s.log.Error("request failed", "error", err)
	if isDiskFull(err) {
		return api.Errorf(http.StatusInsufficientStorage, "storage_full", "the disk that holds Quire's data is full, so nothing was stored; free some space and try again")
	}
	return api.Errorf(http.StatusInternalServerError, "internal", "the server failed; its log has the cause")
}

func isDiskFull(err error) bool {
	const windowsDiskFull = syscall.Errno(112)
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) ||
		runtime.GOOS == "windows" && errors.Is(err, windowsDiskFull)
}

func engineStatus(code string) int {
	switch code {
	case "bad_request":
		return http.StatusBadRequest
	case "not_found":
		return http.StatusNotFound
	case "too_large":
		return http.StatusRequestEntityTooLarge
	}
	return http.StatusUnprocessableEntity
}

func describePanic(_ echo.Context, err error, stack []byte) error {
	return fmt.Errorf("panic: %w\n%s", err, stack)
}

func errorTitle(status int) string {
	switch status {
	case http.StatusUnauthorized:
		return "This page needs its link"
	case http.StatusNotFound:
		return "Nothing here"
	case http.StatusUnprocessableEntity:
		return "This review cannot be read"
	}
	return http.StatusText(status)
}

func sentence(message string) string {
	first, size := utf8.DecodeRuneInString(message)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(message[size:], ".") + "."
}
