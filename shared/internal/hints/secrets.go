package hints

import (
	"bytes"
	"iter"

	"github.com/quire-review/quire/shared/internal/word"
)

const shortestToken = 20

// tokens are known by their issuers' prefixes and their whole length. Guessing by entropy alone would flag every hash.
var tokens = []struct {
	starts      []string
	least, most int
	what        string
}{
	{list("AKIA|ASIA"), 20, 20, "an AWS access key"},
	{list("ghp_|gho_|ghu_|ghs_|ghr_|github_pat_"), 40, 255, "a GitHub token"},
	{list("glpat-|glrt-|gldt-"), 25, 255, "a GitLab token"},
	{list("xoxb-|xoxp-|xoxa-|xoxs-|xapp-"), 30, 255, "a Slack token"},
	{list("sk_live_|rk_live_"), 32, 255, "a Stripe key"},
	{list("sk-"), 40, 255, "an API key"},
	{list("AIza"), 39, 39, "a Google API key"},
	{list("GOCSPX-"), 35, 35, "a Google client secret"},
	{list("npm_"), 40, 40, "an npm token"},
	{list("pypi-AgE"), 60, 1000, "a PyPI token"},
	{list("hf_"), 37, 37, "a Hugging Face token"},
	{list("dop_v1_|shpat_|dckr_pat_"), 36, 255, "an access token"},
	{list("AGE-SECRET-KEY-1"), 74, 74, "a private key"},
}

type alphabet [256]bool

func alphanumericAnd(others string) (a alphabet) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" + others) {
		a[c] = true
	}
	return a
}

var inToken, inBase64 = alphanumericAnd("_-"), alphanumericAnd("+/")

// runs gives the bounds of each run of at least least bytes of the alphabet. It reads backwards from where one would
// end, and so skips most of ordinary code.
func (a *alphabet) runs(text []byte, least int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start+least <= len(text); {
			end := start + least
			i := end
			for i > start && a[text[i-1]] {
				i--
			}
			if i > start {
				start = i
				continue
			}
			for end < len(text) && a[text[end]] {
				end++
			}
			if !yield(start, end) {
				return
			}
			start = end + 1
		}
	}
}

func tokenIn(text []byte) string {
	for start, end := range inToken.runs(text, shortestToken) {
		if what := tokenKind(text[start:end], text[end:]); what != "" && !inLongerBase64(text, start, end) {
			return "Text that looks like " + what
		}
	}
	return ""
}

// inLongerBase64 tells a token from a stretch of embedded data that happens to start like one.
func inLongerBase64(text []byte, start, end int) bool {
	return start > 0 && inBase64[text[start-1]] && end < len(text) && inBase64[text[end]]
}

func tokenKind(run, rest []byte) string {
	if bytes.HasPrefix(run, []byte("eyJ")) && bytes.HasPrefix(rest, []byte(".eyJ")) {
		return "a JSON Web Token"
	}
	for i := range tokens {
		if t := &tokens[i]; t.least <= len(run) && len(run) <= t.most {
			if tail, ok := after(run, t.starts); ok && looksRandom(tail) {
				return t.what
			}
		}
	}
	return ""
}

// looksRandom tells a key from a placeholder such as "xxxx" or "your-key-here".
func looksRandom(text []byte) bool {
	var seen alphabet
	distinct := 0
	for _, c := range text {
		if !seen[c] {
			seen[c], distinct = true, distinct+1
		}
	}
	return distinct >= 9 && bytes.ContainsAny(text, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") &&
		!bytes.Contains(text, []byte("EXAMPLE"))
}

// keyFinder finds the heading of a private key that key material follows: the heading alone is in every parser.
type keyFinder struct {
	open    bool
	heading place
}

func (k *keyFinder) find(text []byte, at place) (heading place, reason string) {
	const (
		material = 40
		within   = 4 // rows: an encrypted key has fields first
	)
	if rest, ok := afterKeyHeading(text); ok {
		k.open, k.heading, text = true, at, rest[:min(len(rest), 256)]
	}
	if k.open = k.open && at.Offset <= k.heading.Offset+within; k.open {
		for range inBase64.runs(text, material) {
			k.open = false
			return k.heading, "Text that looks like a private key"
		}
	}
	return place{}, ""
}

func afterKeyHeading(text []byte) (rest []byte, ok bool) {
	const before = len("PRI")
	for at := 0; ; {
		next := word.IndexByte(text[at:], 'V') // the rarest letter
		if next < 0 {
			return nil, false
		}
		at += next + 1
		rest, ok = after(text[max(at-1-before, 0):], keyHeadings)
		if ok && at > before && bytes.Contains(text[max(0, at-32):at], []byte("BEGIN ")) {
			return rest, true
		}
	}
}

var keyHeadings = list("PRIVATE KEY--|PRIVATE KEY BLOCK--|PRIVATE KEY --")
