package rowhtml

import (
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/traits"
)

// AppendTraits appends what follows a file's heading: its line endings, its sizes and its images. An image's address
// extends the URL images; without one, its figure is left for a script to fill.
func AppendTraits(dst []byte, file *diff.File, t *traits.Traits, images string) []byte {
	if t.LineEnds != "" {
		dst = appendElement(dst, `<p class="note">`, "Line endings change "+t.LineEnds+".", "</p>")
	}
	if t.Before == nil && t.After == nil {
		if t.MediaType != "" && file.Binary {
			dst = append(dst, `<p class="note">This review does not hold the image.</p>`...)
		}
		return dst
	}
	if t.MediaType == "" && !file.Binary {
		return dst
	}
	dst = appendElement(dst, `<div class="images" data-type="`, t.MediaType, `">`)
	if t.Before != nil {
		dst = appendFigure(dst, file, t, t.Before, "before", images)
	}
	if t.After != nil {
		dst = appendFigure(dst, file, t, t.After, "after", images)
	}
	return append(dst, "</div>"...)
}

func appendFigure(dst []byte, file *diff.File, t *traits.Traits, side *traits.Side, name, images string) []byte {
	shown := side.Stored && t.MediaType != ""
	dst = append(dst, `<figure data-side="`+name+`"`...)
	if shown {
		dst = append(dst, " data-image"...)
	}
	dst = append(dst, "><figcaption><b>"+string(name[0]-'a'+'A')+name[1:]+"</b> "...)
	dst = appendSize(dst, side.Size)
	dst = append(dst, "</figcaption>"...)
	if shown && images != "" {
		dst = append(dst, `<img loading="lazy" alt="The image `+name+` the change" src="`...)
		dst = appendFileLink(dst, file, images, "&amp;side="+name+`">`)
	}
	return append(dst, "</figure>"...)
}

func appendSize(dst []byte, size int64) []byte {
	if size < 10_000 {
		return appendCount(dst, "", size, " bytes")
	}
	unit, name := int64(1<<10), " KiB"
	if size >= 1<<20 {
		unit, name = 1<<20, " MiB"
	}
	tenths := (size*10 + unit/2) / unit
	dst = appendCount(dst, "", tenths/10, "")
	return appendNumber(dst, ".", tenths%10, name)
}
