package cli

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/quire-review/quire/internal/ingest/pack"
)

// sizeFlag is a number of bytes, written like 512KiB or 2GiB.
type sizeFlag int64

func (s *sizeFlag) Type() string   { return "size" }
func (s *sizeFlag) String() string { return strings.ReplaceAll(pack.SizeText(int64(*s)), " ", "") }

func (s *sizeFlag) Set(text string) error {
	size, err := humanize.ParseBytes(strings.TrimSuffix(text, "bytes"))
	if err != nil || size == 0 || size > 1<<50 {
		return errors.New("give a size above zero, such as 512KiB or 2GiB")
	}
	*s = sizeFlag(size)
	return nil
}

// durationFlag is a time.Duration that also takes days and weeks.
type durationFlag time.Duration

func (d *durationFlag) Type() string { return "duration" }

func (d *durationFlag) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (d *durationFlag) Set(text string) error {
	value, err := time.ParseDuration(text)
	for suffix, unit := range map[string]time.Duration{"d": 24 * time.Hour, "w": 7 * 24 * time.Hour} {
		if number, ok := strings.CutSuffix(text, suffix); ok {
			var n float64
			if n, err = strconv.ParseFloat(number, 64); n > 0 && n*float64(unit) < math.MaxInt64 {
				value = time.Duration(n * float64(unit))
			}
		}
	}
	if err != nil || value <= 0 {
		return errors.New("give a time above zero, such as 90s, 12h, 30d or 2w")
	}
	*d = durationFlag(value)
	return nil
}
