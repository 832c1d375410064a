package cli

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"mime"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/model"
)

// answerCommand writes to a thread as its agent.
type answerCommand struct {
	env           *process.Env
	recipient     recipientFlags
	key           string
	json, resolve bool
	files         []string
}

func newReplyCommand(env *process.Env) *cobra.Command {
	c := answerCommand{env: env}
	cmd := &cobra.Command{
		Use: "reply ID TEXT", Short: "Answer a comment as its agent", Args: exactly("ID", "TEXT"),
		Long: "Answers a comment, in Markdown.\n" + recipientHelp,
	}
	c.register(cmd)
	cmd.Flags().BoolVar(&c.resolve, "resolve", false, "also resolve the thread")
	cmd.Flags().StringArrayVar(&c.files, "attach", nil, "attach this `file`; up to 10, of 50 MiB together")
	return connected(env, cmd, c.reply)
}

func newResolveCommand(env *process.Env) *cobra.Command {
	c := answerCommand{env: env}
	cmd := &cobra.Command{
		Use: "resolve ID", Short: "Resolve a comment's thread as its agent", Args: exactly("ID"),
		Long: "Resolves a comment's thread.\n" + recipientHelp,
	}
	c.register(cmd)
	return connected(env, cmd, func(ctx context.Context, to *connection, args []string) error {
		return c.write(ctx, to, model.AgentComment{ReplyTo: args[0], Resolved: new(true)}, "Resolved.")
	})
}

func (c *answerCommand) register(cmd *cobra.Command) {
	c.recipient.register(cmd)
	cmd.Flags().StringVar(&c.key, "idempotency-key", "", "write once, however often this `key` is used")
	cmd.Flags().BoolVar(&c.json, "json", false, "print the comment as JSON")
}

func (c *answerCommand) reply(ctx context.Context, to *connection, args []string) error {
	comment := model.AgentComment{ReplyTo: args[0], Body: args[1]}
	if c.resolve {
		comment.Resolved = new(true)
	}
	left := int64(model.MaxAttachmentBytes)
	for _, name := range c.files {
		content, err := readAtMost(c.env.Path(name), left+1)
		if err != nil {
			return err
		}
		left -= int64(len(content))
		if left < 0 {
			return fmt.Errorf("with %s, the attachments are larger than %d MiB", name, model.MaxAttachmentBytes>>20)
		}
		comment.Attachments = append(comment.Attachments, model.InlineAttachment{
			Name:       filepath.Base(name),
			MIMEType:   mime.TypeByExtension(filepath.Ext(name)),
			DataBase64: base64.StdEncoding.EncodeToString(content),
		})
	}
	return c.write(ctx, to, comment, "Replied.")
}

func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

func (c *answerCommand) write(ctx context.Context, to *connection, comment model.AgentComment, done string) error {
	q, err := c.recipient.find(ctx, c.env, to)
	if err != nil {
		return err
	}
	comment.Room, comment.Agent, comment.Review = q.Room, q.Agent, q.Review
	comment.IdempotencyKey = c.key
	created, err := to.AgentComment(ctx, comment)
	if err == nil && c.json {
		return c.env.PrintJSON(created)
	}
	return sayIfDone(c.env, err, "%s", done)
}

func newAttachmentCommand(env *process.Env) *cobra.Command {
	var output string
	cmd := &cobra.Command{Use: "attachment ID", Short: "Save a comment's attachment", Args: exactly("ID")}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `file` to write; by default standard output")
	return connected(env, cmd, func(ctx context.Context, from *connection, args []string) error {
		if env.IsTerminal(output) {
			return usagef("name a file with -o, or redirect the output")
		}
		content, err := from.AttachmentBytes(ctx, args[0])
		if err != nil {
			return err
		}
		defer content.Close()
		return env.WriteOutput(ctx, output, func(w io.Writer) error {
			_, err := io.Copy(w, content)
			return err
		})
	})
}
