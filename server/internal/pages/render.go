package pages

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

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
	return c.HTMLBlob(status, html.Bytes())
}
