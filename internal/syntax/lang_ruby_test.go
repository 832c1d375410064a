package syntax

import "testing"

func TestRuby(t *testing.T) {
	pairs{
		same: [][2]string{
			{"a; b;", "a\nb"},
			{"puts a, b", "puts(\n a,\n b,\n)"},
			{"a.b()", "a.b"},
			{"def f a, b\nend", "def f(a, b); end"},
			{"def f()\n a\nend", "def f\n a\nend"},
			{"if (a) then b end", "if a\n b\nend"},
			{"if a then\nend", "if a\nend"},
			{"x = [a, {b: c}]", "x = [\n a,\n { b: c, },\n]"},
			{`x = 'a', 'it\'s', '\n', '#{b}', '"'`, `x = "a", "it's", "\\n", "\#{b}", "\""`},
			{`x = "#{ a }"`, `x = "#{a}"`},
			{"x = a + \\\n b", "x = a +\n b"},
			{"a.b.c", "a\n .b\n .c"},
			{"x = <<~A\n  b\n    c\nA", "x = <<~A\n    b\n      c\n  A"},
		},
		different: [][2]string{
			{`x = '\n'`, `x = "\n"`},
			{`x = '#{a}'`, `x = "#{a}"`},
			{`x = '#@a'`, `x = "#@a"`},
			{"def f\n return a\nend", "def f\n return\n a\nend"},
			{"x = a +\n b", "x = a\n+ b"},
			{"f a", "f\na"},
			{"f()", "f"},
			{"def f; super(); end", "def f; super; end"},
			{"f(-1)", "f -1"},
			{"f(::A)", "f ::A"},
			{"x = a rescue f & b", "x = a rescue f &b"},
			{"def f; return g(a) do b end; end", "def f; return g a do b end; end"},
			{"f([1])", "f [1]"},
			{"f(a) + b", "f a + b"},
			{"f(a) { b }", "f a { b }"},
			{"f(g(a) do b end)", "f g(a) do b end"},
			{"f(g(a), b)", "f g a, b"},
			{"f { |a,| }", "f { |a| }"},
			{"f { |a; b| }", "f { |a, b| }"},
			{"x = (a and b)", "x = a and b"},
			{"x = (a + b) * c", "x = a + b * c"},
			{"(begin; a; end) while b", "begin; a; end while b"},
			{"x = %w[a b]", "x = %w[ab]"},
			{"x = /a b/", "x = /a  b/"},
			{"x = <<-A\n  b\nA", "x = <<-A\n    b\nA"},
			{"x = <<~A\n  b\n  c\nA", "x = <<~A\n  b\n    c\nA"},
			{"x = <<~'A'\n  #{b + c}\nA", "x = <<~'A'\n  #{b+c}\nA"},
			{"a\n__END__\nb  c", "a\n__END__\nb c"},
		},
	}.check(t, "a.rb", "%s\n")
}
