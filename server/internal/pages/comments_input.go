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
	"github.com/quire-review/quire/server/internal/access"
	"github.com/quire-review/quire/server/internal/web"
)

const (
	// A form is read on this far past its refusal, since a browser shows no answer to one that it could not finish sending.
	maxDrainedBytes = 4 * model.MaxAttachmentBytes
	maxFormParts    = 16 + model.MaxAttachments
)

var (
	errUnreadableForm = model.BadRequest("the form could not be read")
	errTooManyFiles   = model.BadRequest("a comment has at most %d attachments", model.MaxAttachments)
)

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
	if err := web.LimitBody(p.c, p.maxBody, web.BodyTooLarge("a request's body", p.maxBody)); err != nil {
		return err
	}
	if p.c.Request().ParseForm() != nil {
		return errUnreadableForm
	}
	form.fields = p.c.Request().PostForm
	if form.files = form.fields["keep"]; len(form.files) > model.MaxAttachments {
		form.files = nil
		return errTooManyFiles
	}
	return nil
}

func (p *commentsPage) readParts(form *composition, parts *multipart.Reader) error {
	textLeft := p.maxBody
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
		if textLeft -= int64(len(text)); textLeft < 0 {
			return web.BodyTooLarge("a form's text", p.maxBody)
		}
		if part.FormName() == "keep" {
			form.files = append(form.files, string(text))
		}
	}
	return errUnreadableForm
}

func (p *commentsPage) readFile(form *composition, part *multipart.Part) error {
	if len(form.files) >= model.MaxAttachments {
		return errTooManyFiles
	}
	content := web.LimitReader(part, model.MaxAttachmentBytes-form.fileBytes, model.ErrAttachmentsTooLarge)
	file, err := p.hub.Attach(p.c.Request().Context(), access.CallerOf(p.c), p.review, part.FileName(), part.Header.Get("Content-Type"), io.TeeReader(content, form.digest))
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintf(form.digest, "%q %d", file.Name, file.Size) // a hash takes every write
	form.files, form.fileBytes = append(form.files, file.ID), form.fileBytes+file.Size
	return nil
}
