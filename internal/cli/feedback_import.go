package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/terminal"
	"github.com/quire-review/quire/shared/archive"
)

type importCommand struct {
	env    *process.Env
	review string
	json   bool
}

func newImportCommand(env *process.Env) *cobra.Command {
	c := importCommand{env: env}
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Merge comments that were written offline",
		Long: `Merges the file that an offline review saved, or the comments that an archive carries, as drafts of yours.
Each comment is merged once, however often this is run. FILE may be - for standard input.`,
		Example: "  quire feedback import comments-5f0c1d2e.json",
		Args:    exactly("FILE"),
	}
	cmd.Flags().StringVar(&c.review, "review", "", "the `id` of the review, where several have the same change")
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	return connected(env, cmd, c.run)
}

func (c *importCommand) run(ctx context.Context, to *connection, args []string) error {
	file, err := c.readComments(ctx, args[0])
	if err != nil {
		return err
	}
	result, err := to.ImportComments(ctx, c.review, file)
	if err != nil {
		return err
	}
	if c.json {
		return c.env.PrintJSON(result)
	}
	words := "Imported " + count(result.Imported, "comment")
	if result.Skipped > 0 {
		words += fmt.Sprintf(", skipped %d merged before", result.Skipped)
	}
	if result.Resolved > 0 {
		words += ", resolved or reopened " + count(result.Resolved, "thread")
	}
	if err := c.env.Printf("%s.\n", words); err != nil || result.Imported == 0 {
		return err
	}
	where := result.URL
	if !to.Served {
		where = "quire open " + result.Review
	}
	c.env.Say("They are your drafts until you send them: %s", where)
	return nil
}

// readComments returns a comments file as it was saved, or makes one of what an archive carries.
func (c *importCommand) readComments(ctx context.Context, name string) ([]byte, error) {
	file, err := c.env.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stream := bufio.NewReader(file)
	if head, _ := stream.Peek(archive.HeadSize); archive.Is(head) { // reading gives the error again
		return c.carriedComments(ctx, name)
	}
	saved, err := io.ReadAll(io.LimitReader(stream, carry.MaxFileBytes+1))
	if len(saved) > carry.MaxFileBytes {
		limit := pack.SizeText(carry.MaxFileBytes)
		return nil, fmt.Errorf("%s is too large: the limit for a comments file is %s", terminal.Line(name), limit)
	}
	return saved, err
}

func (c *importCommand) carriedComments(ctx context.Context, name string) ([]byte, error) {
	if name == "-" {
		return nil, usagef("an archive cannot come from standard input here; name its file")
	}
	in, err := input.Open(ctx, input.Request{Dir: c.env.Dir, Name: name})
	if err != nil {
		return nil, err
	}
	defer in.Close()
	opened, err := load(ctx, c.env, in, input.Options{}, "")
	if err != nil {
		return nil, err
	}
	file, err := carry.FileOf(ctx, opened.Reader)
	if err != nil {
		return nil, err
	}
	return json.Marshal(file)
}
