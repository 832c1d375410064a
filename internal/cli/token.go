package cli

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
)

func newTokenCommand(env *process.Env) *cobra.Command {
	const example = `  quire token create --room shop --role read --expires 7d
  quire token create --room shop --role publish --agent ci
  quire token revoke ID`
	return newParentCommand("token", "Give others access to one room", example,
		newTokenCreateCommand(env), newTokenListCommand(env), newTokenRevokeCommand(env))
}

type tokenCreateCommand struct {
	env     *process.Env
	request model.TokenRequest
	expires durationFlag
	json    bool
}

func newTokenCreateCommand(env *process.Env) *cobra.Command {
	c := tokenCreateCommand{env: env}
	cmd := &cobra.Command{
		Use: "create --room ROOM --role ROLE", Short: "Make a token and its guest link", Args: exactly(),
	}
	flags := cmd.Flags()
	flags.StringVar(&c.request.Room, "room", "", "the `room` that it opens")
	flags.StringVar((*string)(&c.request.Role), "role", "", "its `role`: read, comment or publish")
	flags.StringVar(&c.request.Agent, "agent", "", "the only agent `name` that it may publish as")
	flags.StringVar(&c.request.Name, "name", "", "a `name` that says whose it is")
	flags.Var(&c.expires, "expires", "end it after this long, such as 12h or 30d")
	flags.BoolVar(&c.json, "json", false, "print the id, token and link as JSON")
	completeWith(cmd, "role", string(model.RoleRead), string(model.RoleComment), string(model.RolePublish))
	return connected(env, cmd, c.run)
}

func (c *tokenCreateCommand) run(ctx context.Context, to *connection, _ []string) error {
	switch {
	case c.request.Room == "":
		return usagef("name the room with --room")
	case !model.RolePublish.Includes(c.request.Role):
		return usagef("--role must be read, comment or publish")
	case c.expires > 0:
		c.request.ExpiresAt = new(time.Now().Add(time.Duration(c.expires)))
	}
	token, err := to.CreateToken(ctx, c.request)
	if err != nil {
		return err
	}
	c.warnOfRoom(ctx, to, token)
	if c.json {
		return c.env.PrintJSON(token)
	}
	c.env.Say("The token and its link are shown only now.")
	const form = "id     %s\ntoken  %s\nlink   %s\n"
	return c.env.Printf(form, terminal.Line(token.ID), terminal.Line(token.Secret), terminal.Line(token.URL))
}

// warnOfRoom points out a room without turns. It may be one that is yet to be used, or a mistyped name.
func (c *tokenCreateCommand) warnOfRoom(ctx context.Context, to *connection, token model.Token) {
	const maxNamed = 5
	workspaces, err := to.Workspaces(ctx, token.Room)
	if err != nil || len(workspaces) > 0 { // the token is made, and must still be printed
		return
	}
	c.env.Warn("the room %q is new or has no turns; if its name is mistyped, run quire token revoke %s",
		token.Room, token.ID)
	rooms, _ := to.Rooms(ctx)
	var others []string
	for _, room := range rooms {
		if room.Name != token.Room && len(others) < maxNamed {
			others = append(others, strconv.Quote(room.Name))
		}
	}
	if len(others) > 0 {
		c.env.Say("Other rooms, the last active first: %s", strings.Join(others, ", "))
	}
}

func newTokenListCommand(env *process.Env) *cobra.Command {
	var room string
	var asJSON bool
	cmd := &cobra.Command{Use: "list", Short: "List tokens", Args: exactly()}
	cmd.Flags().StringVar(&room, "room", "", "only this `room`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return connected(env, cmd, func(ctx context.Context, from *connection, _ []string) error {
		tokens, err := from.Tokens(ctx, room)
		if err != nil {
			return err
		}
		if asJSON {
			return env.PrintJSON(listOf("tokens", tokens))
		}
		var rows [][]string
		for _, t := range tokens {
			agent, name := cmp.Or(t.Agent, "-"), cmp.Or(t.Name, "-")
			rows = append(rows, []string{t.ID, t.Room, string(t.Role), agent, name, tokenState(t)})
		}
		return env.PrintTable("tokens", []string{"ID", "ROOM", "ROLE", "AGENT", "NAME", "STATE"}, rows)
	})
}

func tokenState(token model.Token) string {
	switch {
	case token.RevokedAt != nil:
		return "revoked " + timeText(*token.RevokedAt)
	case token.ExpiresAt == nil:
		return "valid"
	case token.ExpiresAt.After(time.Now()):
		return "valid until " + timeText(*token.ExpiresAt)
	}
	return "expired " + timeText(*token.ExpiresAt)
}

func newTokenRevokeCommand(env *process.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "revoke ID", Short: "End a token, its sessions and its event streams", Args: exactly("the token's id"),
	}
	return connected(env, cmd, func(ctx context.Context, to *connection, args []string) error {
		return sayIfDone(env, to.RevokeToken(ctx, args[0]), "Revoked %s.", args[0])
	})
}
