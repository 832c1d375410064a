package lockfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

var errYarnSyntax = errors.New("it is not a line that Yarn writes")

// decodeYarnClassic reads Yarn 1's syntax, in which a line is `key value`, or `key, key:` above a table that is
// indented by two spaces. It refuses what Yarn does not write, rather than read that differently from Yarn.
func decodeYarnClassic(text []byte) (Table, error) {
	open := []Table{{}}
	number := 0
	for line := range strings.SplitSeq(string(text), "\n") {
		number++
		words := strings.TrimLeft(line, " ")
		if words == "" || words[0] == '#' && !strings.Contains(words, "\r") {
			continue
		}
		indent := len(line) - len(words)
		if indent%2 != 0 || indent/2 >= min(len(open), maxDepth) {
			return nil, fmt.Errorf("line %d: it is indented wrongly", number)
		}
		open = open[:indent/2+1]
		key, value, err := yarnLine(strings.TrimRight(words, " "))
		if err == nil {
			err = open[indent/2].add(key, value)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if table, opens := value.(Table); opens {
			open = append(open, table)
		}
	}
	return open[0], nil
}

// yarnLine joins several keys with commas, as Berry does.
func yarnLine(line string) (key string, value any, err error) {
	var keys []string
	for more := true; more; line, more = strings.CutPrefix(line, ", ") {
		if key, line, err = yarnWord(line); err != nil {
			return "", nil, err
		}
		keys = append(keys, key)
	}
	if line == ":" {
		return strings.Join(keys, ", "), Table{}, nil
	}
	value, line, err = yarnWord(strings.TrimLeft(line, " "))
	if err != nil || line != "" || len(keys) > 1 {
		return "", nil, errYarnSyntax
	}
	return key, value, nil
}

// yarnWord takes a bare word, or a string as in JSON, from the start of a line.
func yarnWord(line string) (word, rest string, err error) {
	if !strings.HasPrefix(line, `"`) {
		end := strings.IndexAny(line, " :,\r")
		if end < 0 {
			end = len(line)
		}
		if end == 0 {
			return "", "", errYarnSyntax
		}
		return line[:end], line[end:], nil
	}
	for end := 1; end < len(line); end++ {
		switch line[end] {
		case '\\':
			end++
		case '"':
			err = json.Unmarshal([]byte(line[:end+1]), &word)
			return word, line[end+1:], err
		}
	}
	return "", "", errYarnSyntax
}
