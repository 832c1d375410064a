package mcpserver

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"slices"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/model"
)

// maxImageBytes is the most that stays within 5 MB in base64, past which models' APIs refuse an image.
const maxImageBytes = 3_750_000

var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

func (t *tools) addAttachmentTool() {
	addAPITool(t, readAttachment, reads.tool("read_attachment", "Read a comment's attachment",
		"Reads a file attached to a comment: an image whole, and anything else in parts, as text or data_base64. "+
			"Go on from next_offset until it is null. To save a large file, run: quire feedback attachment ID -o FILE"))
}

type attachmentInput struct {
	ID     string `json:"attachment_id" jsonschema:"from a comment's attachments"`
	Offset uint32 `json:"offset,omitempty" jsonschema:"next_offset of the previous call"`
}

type attachmentOutput struct {
	Size       int    `json:"size"`
	Text       string `json:"text,omitempty"`
	Data       []byte `json:"data_base64,omitempty"`
	NextOffset *int   `json:"next_offset"`
	image      *mcp.ImageContent
}

func (out attachmentOutput) illustration() *mcp.ImageContent { return out.image }

func readAttachment(ctx context.Context, c *client.Client, in attachmentInput) (attachmentOutput, error) {
	body, err := c.AttachmentBytes(ctx, in.ID)
	if err != nil {
		return attachmentOutput{}, err
	}
	defer body.Close()
	content, err := io.ReadAll(io.LimitReader(body, model.MaxAttachmentBytes))
	if err != nil {
		return attachmentOutput{}, err
	}
	return attachmentPart(content, int(in.Offset))
}

// attachmentPart returns as much of content, from a byte on, as one result holds.
func attachmentPart(content []byte, from int) (attachmentOutput, error) {
	out := attachmentOutput{Size: len(content)}
	kind := http.DetectContentType(content)
	switch {
	case from > len(content):
		return out, model.BadRequest("offset is past the attachment's %d bytes", len(content))
	case from == 0 && len(content) <= maxImageBytes && slices.Contains(imageTypes, kind):
		out.image = &mcp.ImageContent{Data: content, MIMEType: kind}
		return out, nil
	case utf8.Valid(content[from:]) && !bytes.Contains(content, []byte{0}):
		out.Text = fittingText(content[from:])
	default:
		out.Data = content[from:min(len(content), from+listBytes/2)]
	}
	out.NextOffset = nextOffset(from+len(out.Text)+len(out.Data), len(content))
	return out, nil
}

// fittingText returns whole characters from the start of text, whose JSON fits a result.
func fittingText(text []byte) string {
	for size := listBytes * 3 / 4; ; size /= 2 {
		part := string(bytes.ToValidUTF8(text[:min(size, len(text))], nil))
		if encodedSize(part) <= listBytes {
			return part
		}
	}
}
