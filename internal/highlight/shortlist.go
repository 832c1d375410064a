package highlight

import (
	"strings"
	"sync"
	"unicode"

	"github.com/alecthomas/chroma/v2"
	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"
)

// A shortlist knows which of a lexer's rules can match at a character. chroma tries all rules of a state in turn, and
// most of its time goes to those that fail at once.
type shortlist struct {
	mu     sync.Mutex
	all    chroma.CompiledRules
	lists  map[situation]chroma.CompiledRules
	starts map[*regexp2.Regexp]*syntax.Prefix // nil for a rule that may start anyhow
}

type situation struct {
	state string
	next  rune
}

var anyCharacter = sync.OnceValue(func() *regexp2.Regexp { return regexp2.MustCompile(`\G(?s:.)`) })

// narrow leaves a lexer only the rules for its next character. It must follow every match.
func (s *shortlist) narrow(lexer *chroma.LexerState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.all == nil {
		s.all = lexer.Rules
		s.lists = map[situation]chroma.CompiledRules{}
		s.starts = map[*regexp2.Regexp]*syntax.Prefix{}
	}
	lexer.Rules = s.all
	if lexer.Pos >= len(lexer.Text) || len(lexer.Stack) == 0 {
		return
	}
	at := situation{state: lexer.Stack[len(lexer.Stack)-1], next: lexer.Text[lexer.Pos]}
	// At a line's end that no rule takes, chroma changes state by itself.
	if at.next == '\n' || at.next > unicode.MaxASCII {
		return
	}
	list := s.lists[at]
	if list == nil {
		list = s.rulesFor(at)
		s.lists[at] = list
	}
	lexer.Rules = list
}

func (s *shortlist) rulesFor(at situation) chroma.CompiledRules {
	all, known := s.all[at.state]
	if !known {
		return s.all
	}
	var rules []*chroma.CompiledRule
	for _, rule := range all {
		if s.canStart(rule.Regexp, at.next) {
			rules = append(rules, rule)
		}
	}
	// Where no rule matches, chroma would go on to the next character with this one's list.
	unmatched := &chroma.CompiledRule{Rule: chroma.Rule{Type: guard{chroma.Error, s}}, Regexp: anyCharacter()}
	return chroma.CompiledRules{at.state: append(rules, unmatched)}
}

func (s *shortlist) canStart(pattern *regexp2.Regexp, with rune) bool {
	start, known := s.starts[pattern]
	if !known {
		start = firstCharacters(pattern.String())
		s.starts[pattern] = start
	}
	return start == nil || start.PrefixSet.CharIn(with) ||
		start.CaseInsensitive && start.PrefixSet.CharIn(unicode.ToLower(with))
}

func firstCharacters(pattern string) *syntax.Prefix {
	tree, err := syntax.Parse(pattern, syntax.ParseOptions{})
	if err != nil {
		return nil
	}
	code, err := syntax.Write(tree)
	if err != nil || code.FcPrefix == nil {
		return nil
	}
	// regexp2 misreads the union of a negated class and another: it leaves the digits out of \W|\d.
	set := code.FcPrefix.PrefixSet.String()
	if strings.Contains(set, `\W`) || strings.Contains(set, `\S`) || strings.Contains(set, `\P`) {
		return nil
	}
	return code.FcPrefix
}
