package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/terminal"
	"github.com/quire-review/quire/shared/archive"
)

type importCommand struct {
	review string
	json   bool
}

func newImportCommand() *cobra.Command {
	var c importCommand
	cmd := connected(&cobra.Command{
		Use:   "import FILE",
		Short: "Merge comments that were written offline",
		Long: "Merges the file that an offline review saved, or the comments that an archive carries, as drafts of yours.\n" +
			"Each comment is merged once, however often this is run. FILE may be - for standard input.",
		Example: "  quire feedback import comments-5f0c1d2e.json",
		Args:    exactly("FILE"),
	}, c.run)
	cmd.Flags().StringVar(&c.review, "review", "", "the `id` of the review, where several have the same change")
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	return cmd
}

func (c *importCommand) run(ctx context.Context, to *connection, args []string) error {
	file, err := readComments(ctx, args[0])
	if err != nil {
		return err
	}
	result, err := to.ImportComments(ctx, c.review, io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))))
	if err != nil {
		return err
	}
	if c.json {
		return printJSONLine(result)
	}
	words := "Imported " + count(result.Imported, "comment")
	if result.Skipped > 0 {
		words += fmt.Sprintf(", skipped %d merged before", result.Skipped)
	}
	if result.Resolved > 0 {
		words += ", resolved or reopened " + count(result.Resolved, "thread")
	}
	if _, err = fmt.Println(words + "."); err != nil || result.Imported == 0 {
		return err
	}
	if to.served {
		say("They are your drafts until you send them: %s", result.URL)
	} else {
		say("They are your drafts until you send them: quire open %s", result.Review)
	}
	return nil
}

// readComments returns a comments file as it was saved, or makes one of what an archive carries.
func readComments(ctx context.Context, name string) ([]byte, error) {
	file := os.Stdin
	if name != "-" {
		var err error
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	stream := bufio.NewReader(file)
	if head, _ := stream.Peek(archive.HeadSize); archive.Is(head) { // reading gives the error again
		if name == "-" {
			return nil, usagef("an archive cannot come from standard input here; name its file")
		}
		return carriedComments(ctx, name)
	}
	saved, err := io.ReadAll(io.LimitReader(stream, carry.MaxFileBytes+1))
	if len(saved) > carry.MaxFileBytes {
		return nil, fmt.Errorf("%s is too large: the limit for a comments file is %s", terminal.Line(name), pack.SizeText(carry.MaxFileBytes))
	}
	return saved, err
}

func carriedComments(ctx context.Context, name string) ([]byte, error) {
	in, err := input.Open(ctx, input.Request{Name: name})
	if err != nil {
		return nil, err
	}
	defer in.Close()
	r, err := load(ctx, driver.New(driver.Native()), in, input.Options{})
	if err != nil {
		return nil, err
	}
	file, err := carry.FileOf(ctx, r.reader)
	if err != nil {
		return nil, err
	}
	return json.Marshal(file)
}

// mentionComments is for commands that take an archive in without its comments.
func (r review) mentionComments() {
	if carry.Carries(r.description) {
		say("quire: note: %s", carry.Notice)
	}
}
