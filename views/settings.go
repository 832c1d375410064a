package views

import (
	"context"

	"github.com/a-h/templ"
)

// Settings are a reader's choices, which static/src/dom/settings.js keeps. The zero value holds the defaults.
type Settings struct {
	Theme       string // "light" or "dark"; anything else follows the system
	NoWrap, Dim bool
}

type settingsKey struct{}

// WithSettings makes the pages that are drawn with the context follow the settings.
func WithSettings(ctx context.Context, settings Settings) context.Context {
	return context.WithValue(ctx, settingsKey{}, settings)
}

func settingsOf(ctx context.Context) Settings {
	settings, _ := ctx.Value(settingsKey{}).(Settings)
	if settings.Theme != "light" && settings.Theme != "dark" {
		settings.Theme = "auto"
	}
	return settings
}

// attributes are those of the html element, for the style sheet.
func (s Settings) attributes() templ.Attributes {
	attributes := templ.Attributes{"data-theme": s.Theme}
	if s.NoWrap {
		attributes["data-wrap"] = "off"
	}
	if s.Dim {
		attributes["data-dim"] = "on"
	}
	return attributes
}
