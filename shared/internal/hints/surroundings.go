package hints

import "bytes"

// surroundings is what the rows above a line of the new side say of it. A hunk shows only some of them.
type surroundings struct {
	family             family
	inTest, inTestData bool
	// startsBlock says that the line is the first in its block.
	startsBlock bool
	// comments counts the lines of comment since the last line of code, this one included.
	comments int
	// conditional says that the line is indented below a condition, which has the indentation conditionAt.
	conditional bool
	conditionAt int
	// sinceAbstract counts down the lines of code below a decorator such as @abstractmethod.
	sinceAbstract int
}

var (
	conditions = byFirstByte(
		list("if |if(|} else|else|elif |elsif |unless |switch |switch(|case |default:|when |match |except|" +
			"rescue|catch|} catch|#if"),
	)
	alwaysTrue = list("if true|if (true)|if True")
	abstract   = list("@abstract|@abc.abstract|@overload")
)

func byFirstByte(starts []string) (table [256][]string) {
	for _, start := range starts {
		table[start[0]] = append(table[start[0]], start)
	}
	return table
}

func (s *surroundings) startHunk() {
	*s = surroundings{family: s.family, inTest: s.inTest, inTestData: s.inTestData}
}

// enter comes before a line of code is searched, and leave after it.
func (s *surroundings) enter(code []byte, indentation int) {
	endsHeader := code[0] == '{' || code[0] == ')' || code[0] == '}' && code[len(code)-1] == '{'
	if indentation < s.conditionAt || indentation == s.conditionAt && !endsHeader {
		s.conditional = false
	}
	starts := conditions[code[0]]
	if !s.conditional && starts != nil && startsWith(code, starts) && !startsWith(code, alwaysTrue) {
		s.conditional, s.conditionAt = true, indentation
	}
}

func (s *surroundings) leave(code []byte) {
	const abstractLines = 12
	last := code[len(code)-1]
	s.comments = 0
	s.startsBlock = last == '{' ||
		s.family == python && (last == ':' || bytes.HasSuffix(code, []byte(`"""`))) ||
		s.family == ruby && bytes.HasPrefix(code, []byte("def "))
	if s.sinceAbstract = max(s.sinceAbstract-1, 0); code[0] == '@' && startsWith(code, abstract) {
		s.sinceAbstract = abstractLines
	}
}
