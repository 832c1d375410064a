package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
)

// compositeCommand holds the flags of all composite commands, of which only one runs.
type compositeCommand struct {
	env       *process.Env
	room      string
	json, yes bool
	fields    model.MemberChange
}

func newCompositeCommand(env *process.Env) *cobra.Command {
	c := compositeCommand{env: env}
	oneName, twoNames := exactly("the composite's name"), exactly("the composite's name", "the member's name")
	create := c.command("create NAME", "Make a composite", oneName, c.create)
	add := c.command("add NAME MEMBER --agent AGENT", "Add an agent's workspace as a member", twoNames, c.add)
	update := c.command("update NAME [MEMBER]", "Change a composite, or one of its members", atMost(2), c.update)
	remove := c.command("remove NAME MEMBER", "Take a member out; its workspace stays", twoNames, c.remove)
	list := c.command("list [NAME]", "List composites with their members", atMost(1), c.list)
	dissolve := c.command("dissolve NAME", "Remove a composite; its members' workspaces stay", oneName, c.dissolve)
	for _, cmd := range []*cobra.Command{create, add, update, remove, list} {
		cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	}
	for _, cmd := range []*cobra.Command{create, add, update} {
		cmd.Flags().Var(optionalFlag{&c.fields.Purpose}, "purpose", "what it is for")
	}
	for _, cmd := range []*cobra.Command{add, update} {
		flags := cmd.Flags()
		flags.Var(optionalFlag{&c.fields.Agent}, "agent", "the member's agent")
		flags.Var(optionalFlag{&c.fields.Repository}, "repository", "the member's repository, if its agent has several")
		flags.Var(optionalFlag{&c.fields.Room}, "member-room", "the member's room, if that is not the composite's")
	}
	update.Flags().Var(optionalFlag{&c.fields.Name}, "name", "a new name")
	addYesFlag(dissolve, &c.yes)
	const example = `  quire composite create checkout --room shop --purpose "One-click checkout"
  quire composite add checkout backend --room shop --agent claude --repository api
  quire composite list --room shop`
	return newParentCommand("composite", "Group workspaces that make one feature", example,
		create, add, update, remove, list, dissolve)
}

func (c *compositeCommand) command(use, short string, args cobra.PositionalArgs, act action) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: args}
	cmd.Flags().StringVar(&c.room, "room", "", "the composite's `room`; a token's own by default")
	return connected(c.env, cmd, func(ctx context.Context, to *connection, args []string) error {
		if err := needRoom(to, c.room); err != nil {
			return err
		}
		return act(ctx, to, args)
	})
}

func (c *compositeCommand) create(ctx context.Context, to *connection, args []string) error {
	return c.print(to.CreateComposite(ctx, c.room, model.CompositeChange{Name: &args[0], Purpose: c.fields.Purpose}))
}

func (c *compositeCommand) add(ctx context.Context, to *connection, args []string) error {
	if c.fields.Agent == nil {
		return usagef("name the member's agent with --agent")
	}
	c.fields.Name = &args[1]
	return c.print(to.AddMember(ctx, c.room, args[0], c.fields))
}

func (c *compositeCommand) update(ctx context.Context, to *connection, args []string) error {
	f := c.fields
	switch {
	case len(args) == 0:
		return usagef("the composite's name is missing")
	case f == model.MemberChange{}:
		return usagef("say what to change, as with --name or --purpose")
	case len(args) == 2:
		return c.print(to.UpdateMember(ctx, c.room, args[0], args[1], f))
	case f.Agent != nil || f.Repository != nil || f.Room != nil:
		return usagef("--agent, --repository and --member-room need a member's name")
	}
	return c.print(to.UpdateComposite(ctx, c.room, args[0], model.CompositeChange{Name: f.Name, Purpose: f.Purpose}))
}

func (c *compositeCommand) remove(ctx context.Context, to *connection, args []string) error {
	return c.print(to.RemoveMember(ctx, c.room, args[0], args[1]))
}

func (c *compositeCommand) dissolve(ctx context.Context, to *connection, args []string) error {
	composite, err := to.Composite(ctx, c.room, args[0])
	if err != nil {
		return err
	}
	step := fmt.Sprintf("dissolve %q (%s)", composite.Name, count(len(composite.Members), "member"))
	if err := confirm(ctx, c.env, c.yes, step); err != nil {
		return err
	}
	return sayIfDone(c.env, to.DissolveComposite(ctx, c.room, args[0]), "Dissolved %s.", args[0])
}

func (c *compositeCommand) list(ctx context.Context, from *connection, args []string) error {
	if len(args) > 0 {
		return c.print(from.Composite(ctx, c.room, args[0]))
	}
	composites, err := from.Composites(ctx, c.room)
	switch {
	case err != nil:
		return err
	case c.json:
		return c.env.PrintJSON(listOf("composites", composites))
	case len(composites) == 0:
		c.env.Say("No composites.")
	}
	for i, composite := range composites {
		if i > 0 {
			fmt.Fprintln(c.env.Stdout) // the next write reports a failure
		}
		if err := c.print(composite, nil); err != nil {
			return err
		}
	}
	return nil
}

// print shows a composite, unless the step that returned it failed.
func (c *compositeCommand) print(composite model.Composite, err error) error {
	if err != nil {
		return err
	}
	if c.json {
		return c.env.PrintJSON(composite)
	}
	title := composite.Name
	if composite.Purpose != "" {
		title += ": " + composite.Purpose
	}
	if err := c.env.Printf("%s\n%s\n", terminal.Line(title), terminal.Line(composite.URL)); err != nil {
		return err
	}
	var rows [][]string
	for _, m := range composite.Members {
		change := "no turns"
		if m.Latest != nil {
			change = totalsText(m.Latest.Workspace().Totals)
		}
		repository := cmp.Or(m.Repository, "-")
		rows = append(rows, []string{m.Name, m.Room, m.Agent, repository, change, strconv.Itoa(m.Unseen), m.Purpose})
	}
	header := []string{"MEMBER", "ROOM", "AGENT", "REPOSITORY", "WORKSPACE", "UNSEEN", "PURPOSE"}
	return c.env.PrintTable("members", header, rows)
}
