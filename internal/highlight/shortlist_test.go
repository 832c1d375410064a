package highlight

import (
	"slices"
	"testing"

	"github.com/alecthomas/chroma/v2"
)

func tryingEveryRule(lexer chroma.Lexer) chroma.Lexer {
	return chroma.MustNewLexer(lexer.Config(), func() chroma.Rules {
		rules := lexer.(*chroma.RegexLexer).MustRules().Clone()
		for _, state := range rules {
			for i := range state {
				if state[i].Type = state[i].Type.(guard).emitter; state[i].Type != nil {
					state[i].Type = chroma.EmitterFunc(state[i].Type.Emit) // like a guard, it is not validated
				}
			}
		}
		return rules
	})
}

// tokensOf returns nil if the lexer gives up.
func tokensOf(lexer chroma.Lexer, source string) (tokens []chroma.Token) {
	defer func() { _ = recover() }()
	tokens, _ = chroma.Tokenise(lexer, nil, source)
	return tokens
}

func TestShortlistsChangeNoToken(t *testing.T) {
	source := "# Title\nfunc f(x int) { return \"a\\n\" + 0x1F * 2.5e3 } // é\n<a href='b'>SELECT $x From T;</a>\n\tkey: [True, @b] /* c */ -- d\n\"open\n"
	for c := range rune(128) {
		source += string(c) + "If " + string(c) + "\n"
	}
	shortened, full := allLexers(), chroma.NewLexerRegistry()
	for _, lexer := range shortened {
		full.Register(tryingEveryRule(lexer))
	}
	compared := 0
	for i, lexer := range shortened {
		got := tokensOf(lexer, source)
		if got == nil { // it may go round in a circle, which nothing would end without its guards
			continue
		}
		if compared++; !slices.Equal(got, tokensOf(full.Lexers[i], source)) {
			t.Errorf("%s gives other tokens", lexer.Config().Name)
		}
	}
	if compared < len(shortened)*9/10 {
		t.Errorf("only %d of %d lexers got through the text", compared, len(shortened))
	}
}

func TestANegatedClassHidesNoOtherStart(t *testing.T) {
	if start := firstCharacters(`\Wa|\db`); start != nil && !start.PrefixSet.CharIn('5') {
		t.Errorf("5b cannot start with one of %s", start.PrefixSet.String())
	}
}
