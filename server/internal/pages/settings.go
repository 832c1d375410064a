package pages

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/views"
)

// setting reads a cookie of static/src/dom/settings.js.
func setting(c echo.Context, name string) string {
	cookie, err := c.Cookie("quire_" + name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

func settingsOf(c echo.Context) views.Settings {
	return views.Settings{Theme: setting(c, "theme"), NoWrap: setting(c, "wrap") == "off", Dim: setting(c, "dim") == "on"}
}

// wantsSplit reports whether rows are to stand side by side. The address wins over the reader's setting.
func wantsSplit(c echo.Context) (bool, error) {
	layout := c.QueryParam("layout")
	if layout != "" && layout != "unified" && layout != "split" {
		return false, model.BadRequest("layout must be unified or split")
	}
	return cmp.Or(layout, setting(c, "layout")) == "split", nil
}
