package cli

import (
	"context"
	"fmt"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/hub/datadir"
)

func newOpenCommand() *cobra.Command {
	var c serveCommand
	cmd := connected(&cobra.Command{
		Use:   "open [ID]",
		Short: "Open the inbox, or a stored review",
		Long:  "Opens the inbox or one review in the browser. If no server runs, it serves until Ctrl-C.",
		Example: `  quire open
  quire open ID --no-open`,
		Args: atMost(1),
	}, c.open)
	cmd.Flags().StringVar(&c.addr, "addr", "", "the loopback `address` to listen on if no server runs; by default the last server's")
	cmd.Flags().BoolVar(&c.noOpen, "no-open", false, "only print the link")
	cmd.Flags().BoolVar(&c.json, "json", false, "print the link, origin and key as JSON")
	return cmd
}

func (c *serveCommand) open(ctx context.Context, to *connection, args []string) error {
	if len(args) > 0 {
		review, err := to.Review(ctx, args[0])
		if err != nil {
			return err
		}
		c.review = review.ID
	}
	if !to.served {
		listener, err := c.listenWhereLinksLead(ctx, to.at)
		if err != nil {
			return err
		}
		c.data, c.storage.keyFile = string(to.local.dir), to.local.keyFile
		return c.serveOn(ctx, listener)
	}
	if err := to.checkKey(); err != nil {
		return err
	}
	at := addressOf(to.at, to.key, c.review)
	if err := printLink(at, c.json); err != nil || c.noOpen {
		return err
	}
	if err := launchBrowser(at.URL); err != nil {
		say("No browser was opened (%v). Open the link above yourself.", err)
	}
	return nil
}

// listenWhereLinksLead takes any free port rather than fail, unless the user has named one.
func (c *serveCommand) listenWhereLinksLead(ctx context.Context, last datadir.Server) (net.Listener, error) {
	if c.addr != "" {
		return listen(ctx, c.addr, adviseTunnel)
	}
	if listener, err := listen(ctx, strings.TrimPrefix(last.Origin, "http://"), adviseTunnel); err == nil {
		return listener, nil
	}
	return listen(ctx, "0", adviseTunnel)
}

func newLinkCommand() *cobra.Command {
	var asJSON bool
	cmd := connected(&cobra.Command{
		Use:     "link",
		Short:   "Print the link that signs you in",
		Long:    "Prints the link to the inbox with your key in it. For a link to share, use quire token create.",
		Example: "  quire link",
		Args:    exactly(),
	}, func(_ context.Context, to *connection, _ []string) error {
		if err := to.checkKey(); err != nil {
			return err
		}
		if !to.served {
			warn("no server is running; start quire serve before you use this link")
		}
		at := addressOf(to.at, to.key, "")
		at.URL = keyed(to.at.LinkOrigin()+"/", to.key)
		return printLink(at, asJSON)
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the link, origin and key as JSON")
	return cmd
}

func printLink(at address, asJSON bool) error {
	if asJSON {
		return printJSONLine(at)
	}
	_, err := fmt.Println(at.URL)
	return err
}
