package mentions

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strings"
)

// maxHeadBytes is how much of a line is read for what it declares.
const maxHeadBytes = 300

var (
	// declaring words are followed by a name, and the members of containers are declarations too.
	declaring  = strings.Fields("func def fn function type const let var define macro_rules enum typedef")
	containers = strings.Fields("class struct interface trait impl mod module namespace record union")
	// modifiers may stand before a declaration, and branches around some.
	modifiers = strings.Fields(`pub crate super unsafe extern mut export default declare abstract async static get set
		public private protected internal readonly override final sealed partial virtual inline template typename self`)
	branches = strings.Fields("if else elif try except finally with unless begin ifdef ifndef endif end")
	// others start lines that declare nothing, and whose blocks hold no declarations.
	others = strings.Fields("import from package use using require include new describe it test")
	// statements do so too, and unlike the others are never the name of a method.
	statements = strings.Fields("return for while switch throw await")
)

// A head is what a line seems to declare.
type head struct {
	name string
	// keyword says that a word such as "def" stands before the name.
	keyword bool
	// holds says that the lines inside it may be declarations too.
	holds bool
}

// readHead guesses. It may well take a call for a declaration, but should miss none.
func (f *Family) readHead(line []byte) (h head) {
	line = line[:min(len(line), maxHeadBytes)]
	if rest, isMethod := bytes.CutPrefix(line, []byte("func (")); isMethod && f == Go {
		_, line, _ = bytes.Cut(rest, []byte(")"))
		h.keyword = true
	}
	h.holds = f != Go && bytes.HasSuffix(bytes.TrimSpace(line), []byte("{")) && !bytes.Contains(line, []byte("("))
	end := 0
	for w := range f.words(line) {
		gap, text := line[end:w.start], string(line[w.start:w.end])
		isFirst := end == 0
		end = w.end
		continues := string(gap) == "." || string(gap) == "::" ||
			f.typeFirst && !h.keyword && !bytes.ContainsAny(gap, "(={;")
		isCalled := bytes.HasPrefix(bytes.TrimLeft(line[end:], " "), []byte("("))
		hasParameters := bytes.HasPrefix(line[end:], []byte("(")) && !bytes.ContainsAny(line, "'\"`")
		isName := h.keyword && isCalled || startsWithBinding(line[end:]) // even if it is a keyword elsewhere
		switch {
		case h.name != "" && !continues:
			return h
		case h.name == "" && slices.Contains(branches, text) && !h.keyword:
			return head{holds: true}
		case isName:
			h.name = text
		case isFirst && !h.keyword && (slices.Contains(statements, text) || slices.Contains(others, text) && !hasParameters):
			return head{}
		case slices.Contains(containers, text) && !isCalled && !f.isFunction(line) &&
			!bytes.HasPrefix(line[end:], []byte(".")):
			h.name, h.keyword, h.holds = "", true, true
		case h.name == "" && slices.Contains(declaring, text) && (f != Go || !h.keyword):
			h.keyword = !f.typeFirst || text != "const" && text != "typedef"
		case h.name == "" && slices.Contains(modifiers, text) && (!isCalled || f.typeFirst || text == "pub"):
		default:
			h.name = text
			if f == Ruby && end < len(line) && (line[end] == '?' || line[end] == '!') {
				h.name += string(line[end])
			}
		}
	}
	h.holds = h.holds || h.name == ""
	return h
}

// isFunction tells "struct cart *open(void)" from the declaration of a struct.
func (f *Family) isFunction(line []byte) bool {
	return f.name == "c" && bytes.Contains(line, []byte("("))
}

// declares reports whether a line surely declares a name, and does not import it.
func (f *Family) declares(line []byte, name string) bool {
	h := f.readHead(line)
	if h.name != name || bytes.Contains(line, []byte("require(")) || bytes.Contains(line, []byte("import(")) {
		return false
	}
	trimmed := bytes.TrimSpace(line)
	if bytes.HasPrefix(trimmed, []byte("impl")) || f.name == "c" && isTypeOfAVariable(line, name) {
		return false
	}
	opensBody := bytes.HasSuffix(trimmed, []byte(") {")) && !bytes.Contains(line, []byte("function"))
	return h.keyword || f != Go && opensBody && !bytes.ContainsAny(line, `.'"`)
}

// isTypeOfAVariable tells "struct cart *c" from the declaration of the struct.
func isTypeOfAVariable(line []byte, name string) bool {
	_, rest, _ := bytes.Cut(line, []byte("struct "+name+" "))
	return len(rest) > 0 && (rest[0] == '*' || isWordByte(rest[0])) && !bytes.HasPrefix(rest, []byte("final"))
}

// A block is a declaration whose lines are being read.
type block struct {
	head
	indent int
}

// sums returns a checksum of the lines of each name that a text seems to declare. It goes by indentation.
func (f *Family) sums(text []byte) map[string]uint32 {
	sums := map[string]uint32{}
	var open []block
	var decorators []byte
	inString := false
	for line := range bytes.Lines(bytes.TrimPrefix(text, byteOrderMark)) {
		code := bytes.TrimSpace(line)
		if len(code) == 0 || !inString && f.isComment(code) {
			continue
		}
		indent := len(line) - len(bytes.TrimLeft(line, " \t"))
		inBody := inString || len(open) > 0 && !open[len(open)-1].holds && indent > open[len(open)-1].indent
		inString = inString != f.crossesQuote(code)
		if !inBody && f.isDecorator(code) {
			decorators = append(decorators, code...)
			continue
		}
		if !inBody && !f.continuesBlock(code) {
			for len(open) > 0 && open[len(open)-1].indent >= indent {
				open = open[:len(open)-1]
			}
			open = append(open, block{f.readHead(afterAnnotations(code)), indent})
			code, decorators = append(decorators, code...), nil
		}
		for _, b := range open[max(0, len(open)-maxDepth):] {
			if b.name != "" {
				sums[b.name] = crc32.Update(sums[b.name], crc32.IEEETable, code)
			}
		}
	}
	return sums
}

// maxDepth is how many of the declarations around a line count it as theirs.
const maxDepth = 4

// crossesQuote reports whether a line opens or closes a string that spans lines.
func (f *Family) crossesQuote(code []byte) bool {
	return slices.ContainsFunc(f.longQuotes, func(quote string) bool {
		isQuoted := bytes.Contains(code, []byte("'`'")) || bytes.Contains(code, []byte("\"`\""))
		return bytes.Count(code, []byte(quote))%2 == 1 && !isQuoted
	})
}

func (f *Family) isDecorator(code []byte) bool {
	return afterAnnotations(code)[0] == '@' || code[0] == '[' && f.name == "csharp" ||
		bytes.HasPrefix(code, []byte("#["))
}

// afterAnnotations drops such as "@Override" from before a declaration on the same line.
func afterAnnotations(code []byte) []byte {
	for code[0] == '@' {
		annotation, rest, _ := bytes.Cut(code, []byte(" "))
		if bytes.Contains(annotation, []byte("(")) || len(rest) == 0 || rest[0] != '@' && !isWordByte(rest[0]) {
			break
		}
		code = rest
	}
	return code
}

// continuesBlock reports whether a line belongs to the block above it, however it is indented.
func (f *Family) continuesBlock(code []byte) bool {
	isLabel := !f.hashComments && code[len(code)-1] == ':' && !bytes.ContainsAny(code, " (")
	isDirective := f.typeFirst && code[0] == '#' && !bytes.Contains(code, []byte("define"))
	return isLabel || isDirective || bytes.IndexByte([]byte(")]}{>"), code[0]) >= 0
}

func (f *Family) isComment(code []byte) bool {
	if f.hashComments {
		return code[0] == '#'
	}
	return bytes.HasPrefix(code, []byte("//")) || bytes.HasPrefix(code, []byte("/*")) ||
		bytes.HasPrefix(code, []byte("* ")) || string(code) == "*" || string(code) == "*/"
}

// changedNames returns the names whose lines differ between two results of sums.
func changedNames(before, after map[string]uint32) (names []string) {
	for name, sum := range before {
		if now, kept := after[name]; !kept || now != sum {
			names = append(names, name)
		}
	}
	for name := range after {
		if _, had := before[name]; !had {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
