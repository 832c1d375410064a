package check

import (
	"fmt"
	"io"
	"strings"

	"github.com/quire-review/quire/internal/terminal"
)

// These are the escapes of GitHub's workflow commands.
var (
	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// WriteGitHub writes the commands that make GitHub Actions annotate each finding.
func (r *Report) WriteGitHub(w io.Writer) error {
	if err := r.placeOnNewSide(); err != nil {
		return err
	}
	var out strings.Builder
	for _, f := range r.all() {
		command, properties, message := f.level(), "title="+f.Rule, f.message()
		if f.Exception != nil {
			command = "notice"
		}
		if f.Path != "" {
			properties += ",file=" + propertyEscapes.Replace(f.Path)
			message = f.Path + ": " + message // the log shows only the message
		}
		if f.newLine > 0 {
			properties += fmt.Sprintf(",line=%d", f.newLine)
		}
		fmt.Fprintf(
			&out,
			"::%s %s::%s\n",
			command,
			terminal.Line(properties),
			terminal.Line(messageEscapes.Replace(message)),
		)
	}
	_, err := fmt.Fprintln(w, out.String()+r.summary())
	return err
}
