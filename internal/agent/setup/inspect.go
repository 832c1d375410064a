package setup

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

// Server describes the MCP entry named quire.
type Server struct {
	Present bool
	// LeavesCapture says that the entry is the one setup writes, which leaves capturing to the hooks.
	LeavesCapture bool
}

// State is what an agent's settings hold of Quire.
type State struct {
	HooksPath string
	// Global says that the hooks are in the user's settings.
	Global bool
	// Hooked and Missing are names of events.
	Hooked, Missing []string
	// Disabled names a setting that turns all hooks off.
	Disabled string
	Server   Server
}

// Inspect reads the settings.
func (t Target) Inspect() (State, error) {
	l := t.layout()
	state := State{HooksPath: l.hooksPath, Global: t.Global}
	hooks, err := load(l.hooksPath, parseDocument)
	if err != nil {
		return state, err
	}
	for _, e := range l.events {
		if len(t.handlers(member(member(&hooks.root, "hooks"), e.name))) > 0 {
			state.Hooked = append(state.Hooked, e.name)
		} else {
			state.Missing = append(state.Missing, e.name)
		}
	}
	if off := member(&hooks.root, "disableAllHooks"); off != nil && off.Value.Kind() == 't' {
		state.Disabled = "disableAllHooks in " + l.hooksPath
	}
	if filepath.Ext(l.serversPath) == ".toml" {
		settings, err := load(l.serversPath, parseTOML)
		state.Server = serverOfTOML(settings)
		if tableIn(settings, "features")["hooks"] == false {
			state.Disabled = "features.hooks in " + l.serversPath
		}
		return state, err
	}
	servers, err := load(l.serversPath, parseDocument)
	if err == nil {
		state.Server = serverOf(servers)
	}
	return state, err
}

// InspectTogether takes several settings as one, as the agent does with the project's and the user's.
func InspectTogether(agent string, targets []Target) (all State, err error) {
	for _, target := range targets {
		target.Agent = agent
		state, err := target.Inspect()
		if err != nil {
			return all, err
		}
		if all.Server.Present {
			state.Server = all.Server
		}
		state.Disabled = cmp.Or(state.Disabled, all.Disabled)
		if len(state.Hooked) > len(all.Hooked) {
			all = state
		}
		all.Server, all.Disabled = state.Server, state.Disabled
	}
	return all, nil
}

func load[T any](path string, parse func(string) (T, error)) (parsed T, err error) {
	text, _, err := read(path)
	if err == nil {
		parsed, err = parse(strings.TrimPrefix(text, byteOrderMark))
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return parsed, err
}
