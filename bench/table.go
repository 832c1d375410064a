package main

import (
	"fmt"
	"math"
	"strings"
)

type verdict string

const (
	met        verdict = "met"
	missed     verdict = "**MISSED**"
	unmeasured verdict = "not measured"
)

// A target judges Quire's figure against another. The zero target only informs.
type target struct {
	text string
	// limit is the most that Quire's figure may be, given the other one.
	limit func(other float64) float64
}

func faster(times float64) target {
	return target{fmt.Sprintf("%g× faster", times), func(other float64) float64 { return other / times }}
}

func within(times float64) target {
	return target{fmt.Sprintf("within %g×", times), func(other float64) float64 { return other * times }}
}

func underMiB(size float64) target {
	return target{fmt.Sprintf("under %g MiB", size), func(float64) float64 { return size*mib - 1 }}
}

var (
	noTarget = target{}
	noLarger = target{"no larger", func(other float64) float64 { return other }}
	// linear judges times per byte. Over a fourfold size, quadratic work would show as 4×.
	linear = target{"linear (within 1.5×)", within(1.5).limit}
)

// A unit prints a figure and names the two directions of a ratio.
type unit struct {
	format     func(float64) string
	less, more string
}

var (
	asTime = unit{formatTime, "faster", "slower"}
	asSize = unit{func(size float64) string { return digits(size/mib) + " MiB" }, "smaller", "larger"}
	asPace = unit{func(ms float64) string { return digits(ms) + " ms/MiB" }, "faster", "slower"}

	asCount = unit{func(n float64) string { return fmt.Sprintf("%.0f", n) }, "fewer", "more"}
)

func formatTime(ms float64) string {
	if ms >= 1000 {
		return digits(ms/1000) + " s"
	}
	return digits(ms) + " ms"
}

// digits keeps about three significant digits, without an exponent.
func digits(value float64) string {
	switch {
	case value >= 100:
		return fmt.Sprintf("%.0f", value)
	case value >= 10:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.2f", value)
}

type row struct {
	name         string
	unit         unit
	quire, other float64
	target       target
}

func (r row) verdict() verdict {
	if r.target.limit == nil {
		return ""
	}
	switch limit := r.target.limit(r.other); {
	case math.IsNaN(limit) || math.IsNaN(r.quire):
		return unmeasured
	case r.quire <= limit:
		return met
	}
	return missed
}

func (r row) cell(value float64) string {
	if math.IsNaN(value) {
		return "n/a"
	}
	return r.unit.format(value)
}

func (r row) ratio() string {
	switch {
	case math.IsNaN(r.quire/r.other) || r.quire == 0 || r.other == 0:
		return "n/a"
	case r.quire <= r.other:
		return digits(r.other/r.quire) + "× " + r.unit.less
	}
	return digits(r.quire/r.other) + "× " + r.unit.more
}

type table struct {
	rows  []row
	notes []string
}

func (t *table) add(name string, u unit, quire, other float64, goal target) {
	t.rows = append(t.rows, row{name: name, unit: u, quire: quire, other: other, target: goal})
}

// compare adds a row with one metric of two trials. other is nil where the target needs none.
func (t *table) compare(name string, m metric, quire, other figures, goal target) {
	t.add(name, m.unit(), quire.get(m), other.get(m), goal)
}

func (t *table) note(format string, args ...any) {
	t.notes = append(t.notes, fmt.Sprintf(format, args...))
}

func (t *table) count(v verdict) (n int) {
	for _, r := range t.rows {
		if r.verdict() == v {
			n++
		}
	}
	return n
}

func (t *table) markdown(against string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "| Measure | Quire | %s | Ratio | Target | Result |\n|---|--:|--:|--:|---|---|\n", against)
	for _, r := range t.rows {
		fmt.Fprintf(&out, "| %s | %s | %s | %s | %s | %s |\n",
			r.name, r.cell(r.quire), r.cell(r.other), r.ratio(), r.target.text, r.verdict())
	}
	for _, note := range t.notes {
		fmt.Fprintf(&out, "\n%s\n", note)
	}
	return out.String()
}
