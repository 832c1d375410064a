package cli

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/installation"
	"github.com/quire-review/quire/internal/git"
	"github.com/quire-review/quire/internal/ingest/pack"
)

const noContentsHelp = "leave out the whole contents of changed files"

func addDataFlag(cmd *cobra.Command, folder *string) {
	cmd.Flags().StringVar(folder, "data", "", "the data `folder`, instead of QUIRE_DATA or the system's place for it")
}

func addInstallationFlags(cmd *cobra.Command, to *installation.Flags) {
	addDataFlag(cmd, &to.Folder)
	cmd.Flags().StringVar(&to.Database, "database", "",
		"keep rooms and comments in PostgreSQL at this `URL`, instead of QUIRE_DATABASE or the data folder")
	cmd.Flags().StringVar(&to.Blobs, "blobs", "",
		"keep reviews at this s3:// `URL` or in this folder, instead of QUIRE_BLOBS or the data folder")
	cmd.Flags().StringVar(&to.KeyFile, "key-file", "",
		"read the owner's key from this `file`, instead of QUIRE_KEY or the data folder")
}

func addMaxUntrackedFlag(cmd *cobra.Command, mib *uint32) {
	const help = "list, but do not read, untracked files over this many `MiB`"
	cmd.Flags().Uint32Var(mib, "max-untracked", git.DefaultMaxUntracked>>20, help)
}

func untrackedLimit(mib uint32) (bytes int64, err error) {
	if mib == 0 {
		return 0, usagef("--max-untracked must be at least 1")
	}
	return int64(mib) << 20, nil
}

// completeWith offers fixed values for a flag.
func completeWith(cmd *cobra.Command, flag string, values ...string) {
	complete := cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, complete))
}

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
	value := parseDuration(text)
	if value <= 0 {
		return errors.New("give a time above zero, such as 90s, 12h, 30d or 2w")
	}
	*d = durationFlag(value)
	return nil
}

// parseDuration returns 0 for what is no duration. go-humanize only prints times.
func parseDuration(text string) time.Duration {
	for suffix, unit := range map[string]time.Duration{"d": humanize.Day, "w": humanize.Week} {
		number, found := strings.CutSuffix(text, suffix)
		n, err := strconv.ParseFloat(number, 64)
		if found && err == nil && n > 0 && n*float64(unit) < math.MaxInt64 {
			return time.Duration(n * float64(unit))
		}
	}
	value, _ := time.ParseDuration(text)
	return value
}

// wordFlag is a flag that takes one of a few words.
type wordFlag struct {
	value *string
	words []string
}

func (f wordFlag) Type() string   { return "word" }
func (f wordFlag) String() string { return *f.value }

func (f wordFlag) Set(text string) error {
	word := strings.ToLower(text)
	if !slices.Contains(f.words, word) {
		return errors.New("give one of " + strings.Join(f.words, ", "))
	}
	*f.value = word
	return nil
}

// optionalFlag tells a text that was not given from an empty one.
type optionalFlag struct{ text **string }

func (optionalFlag) Type() string   { return "text" }
func (optionalFlag) String() string { return "" }

func (o optionalFlag) Set(text string) error {
	*o.text = &text
	return nil
}
