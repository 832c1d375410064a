package cli

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/model"
)

// answerCommand writes to a thread as its agent.
type answerCommand struct {
	recipient recipientFlags
	key       string
	json      bool
}

func (c *answerCommand) register(cmd *cobra.Command) *cobra.Command {
	c.recipient.register(cmd)
	cmd.Flags().StringVar(&c.key, "idempotency-key", "", "write once, however often this `key` is used")
	cmd.Flags().BoolVar(&c.json, "json", false, "print the comment as JSON")
	return cmd
}

func (c *answerCommand) write(ctx context.Context, to *connection, comment model.AgentComment, done string) error {
	q, err := c.recipient.find(ctx, to)
	if err != nil {
		return err
	}
	comment.Room, comment.Agent, comment.Review, comment.IdempotencyKey = q.Room, q.Agent, q.Review, c.key
	created, err := to.AgentComment(ctx, comment)
	if err != nil {
		return err
	}
	if c.json {
		return printJSONLine(created)
	}
	say("%s", done)
	return nil
}

func newReplyCommand() *cobra.Command {
	var c answerCommand
	var resolve bool
	var files []string
	cmd := c.register(connected(&cobra.Command{
		Use: "reply ID TEXT", Short: "Answer a comment as its agent", Long: "Answers a comment, in Markdown.\n" + recipientHelp, Args: exactly("ID", "TEXT"),
	}, func(ctx context.Context, to *connection, args []string) (err error) {
		comment := model.AgentComment{ReplyTo: args[0], Body: args[1]}
		if resolve {
			comment.Resolved = &resolve
		}
		if comment.Attachments, err = inlineFiles(files); err != nil {
			return err
		}
		return c.write(ctx, to, comment, "Replied.")
	}))
	cmd.Flags().BoolVar(&resolve, "resolve", false, "also resolve the thread")
	cmd.Flags().StringArrayVar(&files, "attach", nil, "attach this `file`; up to 10, of 50 MiB together")
	return cmd
}

func inlineFiles(paths []string) (attachments []model.InlineAttachment, err error) {
	left := int64(model.MaxAttachmentBytes)
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(io.LimitReader(file, left+1))
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		if left -= int64(len(content)); left < 0 {
			return nil, fmt.Errorf("with %s, the attachments are larger than %d MiB", path, model.MaxAttachmentBytes>>20)
		}
		attachments = append(attachments, model.InlineAttachment{
			Name: filepath.Base(path), MIMEType: mime.TypeByExtension(filepath.Ext(path)), DataBase64: base64.StdEncoding.EncodeToString(content)})
	}
	return attachments, nil
}

func newResolveCommand() *cobra.Command {
	var c answerCommand
	return c.register(connected(&cobra.Command{
		Use: "resolve ID", Short: "Resolve a comment's thread as its agent", Long: "Resolves a comment's thread.\n" + recipientHelp, Args: exactly("ID"),
	}, func(ctx context.Context, to *connection, args []string) error {
		return c.write(ctx, to, model.AgentComment{ReplyTo: args[0], Resolved: new(true)}, "Resolved.")
	}))
}

func newAttachmentCommand() *cobra.Command {
	var output string
	cmd := connected(&cobra.Command{
		Use: "attachment ID", Short: "Save a comment's attachment", Args: exactly("ID"),
	}, func(ctx context.Context, from *connection, args []string) error {
		if isTerminal(output) {
			return usagef("name a file with -o, or redirect the output")
		}
		content, err := from.AttachmentBytes(ctx, args[0])
		if err != nil {
			return err
		}
		defer content.Close()
		return writeOutput(ctx, output, func(w io.Writer) error {
			_, err := io.Copy(w, content)
			return err
		})
	})
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `file` to write; by default standard output")
	return cmd
}
