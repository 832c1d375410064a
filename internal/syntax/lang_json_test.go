package syntax

import "testing"

func TestJSON(t *testing.T) {
	pairs{
		same: [][2]string{{`{"a":[1,2],"b":{}}`, "{\n  \"a\": [1, 2],\n  \"b\": {\n  }\n}"}},
		different: [][2]string{
			{`{"a": 1, "b": 2}`, `{"b": 2, "a": 1}`},
			{`["a b"]`, `["a  b"]`},
			{`[" "]`, `[""]`},
			{`["// a"]`, `["//a"]`},
			{`["1"]`, `[1]`},
			{`[1.0]`, `[1]`},
		},
	}.check(t, "a.json", "%s\n")
}
