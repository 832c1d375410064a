package cli

import (
	"context"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/installation"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/terminal"
)

func newOpenCommand(env *process.Env) *cobra.Command {
	c := serveCommand{env: env}
	cmd := connected(env, &cobra.Command{
		Use:   "open [ID]",
		Short: "Open the inbox, or a stored review",
		Long: "Opens the inbox or one review in the browser. If no server runs, it serves until Ctrl-C.\n" +
			"Without an ID it also lists the branches and other series that have open threads.",
		Example: `  quire open
  quire open ID --no-open`,
		Args: atMost(1),
	}, c.open)
	cmd.Flags().StringVar(&c.addr, "addr", "",
		"the loopback `address` to listen on if no server runs; by default the last server's")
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
	} else if !c.json {
		c.listOpenSeries(ctx, to)
	}
	if !to.Served {
		listener, err := c.listenWhereLinksLead(ctx, to.Server)
		if err != nil {
			return err
		}
		c.where = installation.Flags{Folder: string(to.Local.Dir), KeyFile: to.Local.KeyFile}
		return c.serveOn(ctx, listener)
	}
	if err := to.CheckKey(); err != nil {
		return err
	}
	at := addressOf(to.Server, to.Key, c.review)
	if err := printLink(c.env, at, c.json); err != nil || c.noOpen {
		return err
	}
	c.env.OpenBrowser(ctx, at.URL, nil)
	return nil
}

// listOpenSeries leaves standard output to the link. The inbox has the same list, so a failure is not worth a word.
func (c *serveCommand) listOpenSeries(ctx context.Context, from *connection) {
	list, _ := from.Series(ctx)
	if len(list.Series) > 0 {
		c.env.Say("These have open threads, and open with quire open ID:")
	}
	for _, series := range list.Series {
		latest := series.Latest
		name := strings.Join([]string{latest.Repository, latest.Views[0].Branch, latest.Title}, " ")
		c.env.Say("  %s  %s, revision %d: %s", latest.ID, terminal.Line(strings.Join(strings.Fields(name), " ")),
			latest.Revision, count(series.OpenThreads, "open thread"))
	}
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

func newLinkCommand(env *process.Env) *cobra.Command {
	var asJSON bool
	cmd := connected(env, &cobra.Command{
		Use:     "link",
		Short:   "Print the link that signs you in",
		Long:    "Prints the link to the inbox with your key in it. For a link to share, use quire token create.",
		Example: "  quire link",
		Args:    exactly(),
	}, func(_ context.Context, to *connection, _ []string) error {
		if err := to.CheckKey(); err != nil {
			return err
		}
		if !to.Served {
			env.Warn("no server is running; start quire serve before you use this link")
		}
		at := addressOf(to.Server, to.Key, "")
		at.URL = keyed(to.Server.LinkOrigin()+"/", to.Key)
		return printLink(env, at, asJSON)
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the link, origin and key as JSON")
	return cmd
}

func printLink(env *process.Env, at address, asJSON bool) error {
	if asJSON {
		return env.PrintJSON(at)
	}
	return env.Printf("%s\n", at.URL)
}
