package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
)

func newTokenCommand() *cobra.Command {
	return newParentCommand("token", "Give others access to one room", `  quire token create --room shop --role read --expires 7d
  quire token create --room shop --role publish --agent ci
  quire token revoke ID`, newTokenCreateCommand(), newTokenListCommand(), newTokenRevokeCommand())
}

type tokenCreateCommand struct {
	request model.TokenRequest
	expires durationFlag
	json    bool
}

func newTokenCreateCommand() *cobra.Command {
	var c tokenCreateCommand
	cmd := connected(&cobra.Command{Use: "create --room ROOM --role ROLE", Short: "Make a token and its guest link", Args: exactly()}, c.run)
	flags := cmd.Flags()
	flags.StringVar(&c.request.Room, "room", "", "the `room` that it opens")
	flags.StringVar((*string)(&c.request.Role), "role", "", "its `role`: read, comment or publish")
	flags.StringVar(&c.request.Agent, "agent", "", "the only agent `name` that it may publish as")
	flags.StringVar(&c.request.Name, "name", "", "a `name` that says whose it is")
	flags.Var(&c.expires, "expires", "end it after this long, such as 12h or 30d")
	flags.BoolVar(&c.json, "json", false, "print the id, token and link as JSON")
	completeWith(cmd, "role", string(model.RoleRead), string(model.RoleComment), string(model.RolePublish))
	return cmd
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
	if c.json {
		return printJSONLine(token)
	}
	say("The token and its link are shown only now.")
	_, err = fmt.Printf("id     %s\ntoken  %s\nlink   %s\n", terminal.Line(token.ID), terminal.Line(token.Secret), terminal.Line(token.URL))
	return err
}

func newTokenListCommand() *cobra.Command {
	var (
		room   string
		asJSON bool
	)
	cmd := connected(&cobra.Command{Use: "list", Short: "List tokens", Args: exactly()}, func(ctx context.Context, from *connection, _ []string) error {
		tokens, err := from.Tokens(ctx, room)
		if err != nil {
			return err
		}
		if asJSON {
			return printList("tokens", tokens)
		}
		return printTable("tokens", tokens, []string{"ID", "ROOM", "ROLE", "AGENT", "NAME", "STATE"}, func(t model.Token) []string {
			return []string{t.ID, t.Room, string(t.Role), cmp.Or(t.Agent, "-"), cmp.Or(t.Name, "-"), tokenState(t)}
		})
	})
	cmd.Flags().StringVar(&room, "room", "", "only this `room`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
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

func newTokenRevokeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "revoke ID", Short: "End a token, its sessions and its event streams", Args: exactly("the token's id")}
	return connected(cmd, func(ctx context.Context, to *connection, args []string) error {
		return sayIfDone(to.RevokeToken(ctx, args[0]), "Revoked %s.", args[0])
	})
}
