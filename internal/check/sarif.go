package check

import (
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/terminal"
	"github.com/quire-review/quire/shared/patterns"
)

type object = map[string]any

// WriteSARIF writes a SARIF 2.1.0 log with one run. What is about the whole change is a notification there, since
// GitHub refuses a result without a location.
func (r *Report) WriteSARIF(w io.Writer, version string) error {
	if err := r.placeOnNewSide(); err != nil {
		return err
	}
	results, notifications := []object{}, []object{}
	for _, f := range r.all() {
		if f.Path != "" {
			results = append(results, sarifResult(&f))
		} else {
			notifications = append(
				notifications,
				object{"level": f.level(), "message": sarifText(f.Rule + ": " + f.Reason)},
			)
		}
	}
	if r.ExceptionsError != "" {
		notifications = append(notifications, object{"level": "error", "message": sarifText(r.ExceptionsError)})
	}
	run := object{
		"tool":    object{"driver": object{"name": "Quire", "version": version, "rules": sarifRules()}},
		"results": results,
		"invocations": []object{
			{"executionSuccessful": r.ExceptionsError == "", "toolExecutionNotifications": notifications},
		},
	}
	const schema = "https://json.schemastore.org/sarif-2.1.0.json"
	document, err := json.MarshalIndent(object{"$schema": schema, "version": "2.1.0", "runs": []object{run}}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s\n", terminal.JSON(document))
	return err
}

func sarifRules() []object {
	describe := func(name, about string) object {
		return object{"id": name, "shortDescription": sarifText(strings.ToUpper(about[:1]) + about[1:])}
	}
	rules := []object{describe(unchecked, "parts of the change that were not checked")}
	for name, about := range patterns.HintRules {
		rules = append(rules, describe(name, about))
	}
	return rules
}

func sarifResult(f *Finding) object {
	location := object{
		"artifactLocation": object{"uri": relativeURI(f.Path)},
		"region":           object{"startLine": max(f.newLine, 1)},
	}
	result := object{
		"ruleId":    f.Rule,
		"ruleIndex": slices.Index(Rules(), f.Rule),
		"level":     f.level(),
		"message":   sarifText(f.message()),
		"locations": []object{{"physicalLocation": location}},
	}
	if f.Exception != nil {
		result["suppressions"] = []object{{"kind": "external", "justification": f.Exception.Reason}}
	}
	return result
}

// In a message, square brackets make a link and curly ones a placeholder.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(text string) object { return object{"text": sarifEscapes.Replace(text)} }

// relativeURI also escapes colons, of which the first would end a scheme.
func relativeURI(path string) string {
	return strings.NewReplacer("%2F", "/", ":", "%3A").Replace(url.PathEscape(strings.TrimLeft(path, "/")))
}
