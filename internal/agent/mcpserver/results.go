package mcpserver

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// listBytes bounds the JSON of a result's list. Agents warn of results near 10,000 tokens.
const listBytes = 20 << 10

// encode leaves <, > and & as they are, since a model reads the text.
func encode(value any) (json.RawMessage, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}

func encodedSize(value any) int {
	text, _ := encode(value) // addTool reports what cannot be encoded
	return len(text)
}

// fit returns the first items whose JSON takes at most listBytes, and always one, so that paging advances.
func fit[T any](items []T) []T {
	budget := listBytes
	for i, item := range items {
		budget -= encodedSize(item) + len(",")
		if budget < 0 && i > 0 {
			return items[:i]
		}
	}
	return append([]T{}, items...)
}

// nextOffset returns nil at the end of a list.
func nextOffset(end, total int) *int {
	if end >= total {
		return nil
	}
	return &end
}

// clip shortens prose, and shows that it did.
func clip(text string) string {
	const maxLetters = 400
	if letters := []rune(text); len(letters) > maxLetters {
		return string(letters[:maxLetters]) + "…"
	}
	return text
}

// clipAll shortens a list of notes, and says how many it left out.
func clipAll(notes []string) (clipped []string) {
	const maxNotes = 5
	for i, note := range notes {
		if i == maxNotes {
			return append(clipped, fmt.Sprintf("… and %d more on the review's page", len(notes)-i))
		}
		clipped = append(clipped, clip(note))
	}
	return clipped
}
