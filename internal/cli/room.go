package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/process"
)

func newRoomCommand(env *process.Env) *cobra.Command {
	return newParentCommand("room", "List rooms, and archive them", "  quire room list\n  quire room archive shop",
		newRoomListCommand(env),
		newArchiveCommand(env, "archive", "Make a room read-only and take it out of the inbox"),
		newArchiveCommand(env, "unarchive", "Bring an archived room back"))
}

func newRoomListCommand(env *process.Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: "list", Short: "List rooms", Args: exactly()}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return connected(env, cmd, func(ctx context.Context, from *connection, _ []string) error {
		rooms, err := from.Rooms(ctx)
		if err != nil {
			return err
		}
		if asJSON {
			return env.PrintJSON(listOf("rooms", rooms))
		}
		var rows [][]string
		for _, room := range rooms {
			state := "open"
			if room.Archived {
				state = "archived"
			}
			rows = append(rows, []string{room.Name, timeText(room.ActiveAt), state, room.URL})
		}
		return env.PrintTable("rooms", []string{"ROOM", "ACTIVE", "STATE", "LINK"}, rows)
	})
}

func newArchiveCommand(env *process.Env, verb, short string) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " ROOM", Short: short, Args: exactly("the room")}
	return connected(env, cmd, func(ctx context.Context, to *connection, args []string) error {
		return sayIfDone(env, to.SetArchived(ctx, args[0], verb == "archive"), "The room %s is %sd.", args[0], verb)
	})
}
