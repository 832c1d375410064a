package lockfile

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/mod/semver"
)

// A Versioning is an ecosystem's rules for versions.
type Versioning int

// The rules for versions.
const (
	Semver Versioning = iota
	GoVersions
	PEP440
)

// A Version is a version as it is written, with its meaning.
type Version struct {
	Text string
	// Series is the same for versions that promise to be compatible. It is empty for a version that breaks the rules.
	Series string

	semantic string
	python   pythonVersion
}

// Parse reads a version.
func (v Versioning) Parse(text string) Version {
	if len(text) > maxVersionBytes {
		return Version{Text: text}
	}
	if v == PEP440 {
		return parsePEP440(text)
	}
	version := Version{Text: text, semantic: "v" + strings.TrimPrefix(text, "v")}
	switch {
	case !semver.IsValid(version.semantic):
		version.semantic = ""
	case v == GoVersions: // all of v0 is one module, pseudo-versions included
		version.Series = semver.Major(version.semantic)
	default:
		version.Series = caretSeries(releaseNumbers(version.semantic[1:]))
	}
	return version
}

// Compare orders two versions of one ecosystem. Those that break its rules come first, and are all equal.
func (v Version) Compare(other Version) int {
	return cmp.Or(semver.Compare(v.semantic, other.semantic), v.python.compare(other.python))
}

// releaseNumbers returns the numbers that a version starts with, or one empty string.
func releaseNumbers(version string) []string {
	rest := strings.TrimLeft(version, "0123456789.")
	return strings.Split(strings.TrimSuffix(version, rest), ".")
}

// caretSeries keeps a version up to its first number that is not zero, so 0.3 is as far from 0.4 as 3 is from 4.
func caretSeries(numbers []string) string {
	for i, number := range numbers {
		if number != "0" {
			return strings.Join(numbers[:i+1], ".")
		}
	}
	return "0"
}

// A pythonVersion has the parts of a version in the order in which PEP 440 compares them.
type pythonVersion struct {
	// release starts with the epoch, and has no zeros at its end.
	release []int64
	// stage is the kind and number of the pre-release, the post-release, and the kind and number of a development one.
	stage [5]int64
	local []string
}

var pep440 = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^v?(?:(\d+)!)?(\d+(?:\.\d+)*)` +
		`(?:[-_.]?(alpha|a|beta|b|preview|pre|c|rc)[-_.]?(\d*))?` +
		`(-\d+|[-_.]?(?:post|rev|r)[-_.]?\d*)?([-_.]?dev[-_.]?\d*)?(?:\+([a-z\d]+(?:[-_.][a-z\d]+)*))?$`)
})

func parsePEP440(text string) Version {
	parts := pep440().FindStringSubmatch(strings.ToLower(text))
	if parts == nil {
		return Version{Text: text}
	}
	epoch, release, pre, preNumber, post, dev, local := parts[1], parts[2], parts[3], parts[4], parts[5], parts[6], parts[7]
	python := pythonVersion{release: []int64{lastNumber(epoch)}}
	numbers := strings.Split(release, ".")
	for i, number := range numbers {
		python.release = append(python.release, lastNumber(number))
		numbers[i] = strconv.FormatInt(lastNumber(number), 10)
	}
	series := caretSeries(numbers)
	if year := python.release[1]; year >= 1990 {
		series = "by date" // a new year breaks nothing
	}
	for len(python.release) > 1 && python.release[len(python.release)-1] == 0 {
		python.release = python.release[:len(python.release)-1]
	}
	python.stage = pythonStage(pre, preNumber, post, dev)
	if local != "" {
		python.local = strings.Split(pythonName(local), "-")
	}
	return Version{Text: text, Series: strconv.FormatInt(python.release[0], 10) + "!" + series, python: python}
}

func pythonStage(pre, preNumber, post, dev string) [5]int64 {
	const onlyDevelopment, alpha, beta, candidate, final = 0, 1, 2, 3, 4
	stage := [5]int64{candidate, lastNumber(preNumber), -1, 1, 0}
	switch {
	case pre == "" && post == "" && dev != "":
		stage[0] = onlyDevelopment
	case pre == "":
		stage[0] = final
	case pre[0] == 'a':
		stage[0] = alpha
	case pre[0] == 'b':
		stage[0] = beta
	}
	if post != "" {
		stage[2] = lastNumber(post)
	}
	if dev != "" {
		stage[3], stage[4] = 0, lastNumber(dev)
	}
	return stage
}

// lastNumber reads the digits that end a text. None are 0, and too many are the largest number.
func lastNumber(text string) int64 {
	number, _ := strconv.ParseInt(text[len(strings.TrimRight(text, "0123456789")):], 10, 64)
	return number
}

func (v pythonVersion) compare(other pythonVersion) int {
	return cmp.Or(
		slices.Compare(v.release, other.release),
		slices.Compare(v.stage[:], other.stage[:]),
		slices.CompareFunc(v.local, other.local, compareLocal),
	)
}

// compareLocal puts words before numbers.
func compareLocal(a, b string) int {
	first, errFirst := strconv.ParseUint(a, 10, 64)
	second, errSecond := strconv.ParseUint(b, 10, 64)
	switch {
	case errFirst == nil && errSecond == nil:
		return cmp.Compare(first, second)
	case errFirst == nil:
		return 1
	case errSecond == nil:
		return -1
	}
	return strings.Compare(a, b)
}
