package pages

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
)

const (
	// A form is read on this far past its refusal, since a browser shows no answer until it has sent all of it.
	maxDrainedBytes = 4 * model.MaxAttachmentBytes
	maxFormParts    = 16 + model.MaxAttachments
)

var errUnreadableForm = model.BadRequest("the form could not be read")

// A composition is the form of a comment, as far as it could be read.
type composition struct {
	fields url.Values
	// files holds the ids of the attachments that it keeps and brings.
	files     []string
	fileBytes int64
	digest    hash.Hash // of the names and bytes of those that it brings
}

// key is the same for a form that is sent twice, and another for one that was changed after going back to it.
func (f *composition) key() string {
	if f.fields.Get("key") == "" {
		return ""
	}
	return fmt.Sprintf("form %x", sha256.Sum256(f.digest.Sum([]byte(f.fields.Encode()))))
}

// readComposer stores the files of a form as they arrive. It returns what it has read even with an error.
func (p *commentsPage) readComposer() (*composition, error) {
	request, form := p.c.Request(), &composition{fields: url.Values{}, digest: sha256.New()}
	parts, err := request.MultipartReader()
	if errors.Is(err, http.ErrNotMultipart) {
		return form, p.readPlainForm(form)
	} else if err != nil {
		return form, errUnreadableForm
	}
	if err = p.readParts(form, parts); err != nil {
		_, _ = io.CopyN(io.Discard, request.Body, maxDrainedBytes) // the refusal stands either way
	}
	return form, err
}

func (p *commentsPage) readPlainForm(form *composition) error {
	if err := web.LimitBody(p.c, p.MaxBody, web.BodyTooLarge("a request's body", p.MaxBody)); err != nil {
		return err
	}
	if p.c.Request().ParseForm() != nil {
		return errUnreadableForm
	}
	form.fields = p.c.Request().PostForm
	if len(form.fields["keep"]) > model.MaxAttachments {
		return model.ErrTooManyAttachments
	}
	form.files = form.fields["keep"]
	return nil
}

func (p *commentsPage) readParts(form *composition, parts *multipart.Reader) error {
	textLeft := p.MaxBody
	for range maxFormParts {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped one means that the form is cut short
			return nil
		} else if err != nil {
			return errUnreadableForm
		}
		if part.FileName() != "" {
			if err := p.readFile(form, part); err != nil {
				return err
			}
			continue
		}
		text, err := io.ReadAll(io.LimitReader(part, textLeft+1))
		if err != nil {
			return errUnreadableForm
		}
		form.fields.Add(part.FormName(), string(text))
		textLeft -= int64(len(text))
		if textLeft < 0 {
			return web.BodyTooLarge("a form's text", p.MaxBody)
		}
		if part.FormName() == "keep" {
			form.files = append(form.files, string(text))
		}
	}
	return errUnreadableForm
}

func (p *commentsPage) readFile(form *composition, part *multipart.Part) error {
	if len(form.files) >= model.MaxAttachments {
		return model.ErrTooManyAttachments
	}
	content := web.LimitReader(part, model.MaxAttachmentBytes-form.fileBytes, model.ErrAttachmentsTooLarge)
	claimed := model.Attachment{Name: part.FileName(), MIMEType: part.Header.Get("Content-Type")}
	file, err := p.Hub.Attach(p.c.Ctx, p.c.Caller, p.review, claimed, io.TeeReader(content, form.digest))
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintf(form.digest, "%q %d", file.Name, file.Size) // a hash takes every write
	form.files, form.fileBytes = append(form.files, file.ID), form.fileBytes+file.Size
	return nil
}
