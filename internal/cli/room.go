package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/model"
)

func newRoomCommand() *cobra.Command {
	return newParentCommand("room", "List rooms, and archive them", "  quire room list\n  quire room archive shop",
		newRoomListCommand(),
		newArchiveCommand("archive", "Make a room read-only and take it out of the inbox", true),
		newArchiveCommand("unarchive", "Bring an archived room back", false))
}

func newRoomListCommand() *cobra.Command {
	var asJSON bool
	cmd := connected(&cobra.Command{Use: "list", Short: "List rooms", Args: exactly()}, func(ctx context.Context, from *connection, _ []string) error {
		rooms, err := from.Rooms(ctx)
		if err != nil {
			return err
		}
		if asJSON {
			return printList("rooms", rooms)
		}
		return printTable("rooms", rooms, []string{"ROOM", "ACTIVE", "STATE", "LINK"}, func(room model.Room) []string {
			state := "open"
			if room.Archived {
				state = "archived"
			}
			return []string{room.Name, timeText(room.ActiveAt), state, room.URL}
		})
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func newArchiveCommand(verb, short string, archived bool) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " ROOM", Short: short, Args: exactly("the room")}
	return connected(cmd, func(ctx context.Context, to *connection, args []string) error {
		return sayIfDone(to.SetArchived(ctx, args[0], archived), "The room %s is %sd.", args[0], verb)
	})
}
