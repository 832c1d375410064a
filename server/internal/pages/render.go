package pages

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

var pageBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func render(c echo.Context, status int, component templ.Component) error {
	html := pageBuffers.Get().(*bytes.Buffer)
	defer pageBuffers.Put(html)
	html.Reset()
	if err := component.Render(views.WithSettings(c.Request().Context(), settingsOf(c)), html); err != nil {
		return fmt.Errorf("render the page: %w", err)
	}
	return web.SendPage(c, status, html.Bytes())
}

// setting reads a cookie of static/src/dom/settings.js.
func setting(c echo.Context, name string) string {
	cookie, err := c.Cookie("quire_" + name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

func settingsOf(c echo.Context) views.Settings {
	return views.Settings{
		Theme: setting(c, "theme"), NoWrap: setting(c, "wrap") == "off", Dim: setting(c, "dim") == "on",
	}
}

// wantsSplit reports whether rows are to stand side by side. The address wins over the reader's setting.
func wantsSplit(c *web.Context) (bool, error) {
	layout := c.QueryParam("layout")
	if layout != "" && layout != "unified" && layout != "split" {
		return false, model.BadRequest("layout must be unified or split")
	}
	return cmp.Or(layout, setting(c, "layout")) == "split", nil
}

func errorTitle(status int) string {
	switch status {
	case http.StatusUnauthorized:
		return "This page needs its link"
	case http.StatusNotFound:
		return "Nothing here"
	case http.StatusUnprocessableEntity:
		return "This review cannot be read"
	case http.StatusTooManyRequests:
		return "Too many requests"
	case http.StatusServiceUnavailable:
		return "Unavailable for the moment"
	}
	return http.StatusText(status)
}

func sentence(message string) string {
	first, size := utf8.DecodeRuneInString(message)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(message[size:], ".") + "."
}

// RenderError answers with the page of a refusal.
func RenderError(c echo.Context, status int, refusal *model.Error, assets views.Assets) error {
	signedIn := access.CallerOf(c).ID != ""
	return render(c, status, views.MessagePage(errorTitle(status), sentence(refusal.Message), signedIn, assets))
}
