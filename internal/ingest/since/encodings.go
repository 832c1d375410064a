package since

import "cmp"

// Encoding implements pack.Encodings.
func (c *comparison) Encoding(path string) string {
	p := c.pairs[path]
	if p.is == nil && p.was == nil {
		return ""
	}
	side := cmp.Or(p.is, p.was).sides[0]
	return side.in.encodings[side.file.Index]
}
