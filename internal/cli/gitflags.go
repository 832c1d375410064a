package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// gitFlags has the flags of git diff that Quire lacks, and what to use instead. FLAG stands for the one that was typed.
var gitFlags = []struct{ flags, advice string }{
	{
		"-w -b --ignore-all-space --ignore-space-change --ignore-space-at-eol --ignore-blank-lines --ignore-cr-at-eol",
		`on the page, "Only what is left to read" folds changes of white space; or pipe it in: git diff FLAG | quire -`,
	},
	{
		"--stat --numstat --shortstat --dirstat --compact-summary --summary --name-only --name-status --raw",
		"use quire files, or quire files --json",
	},
	{
		"-U -W --unified --function-context --inter-hunk-context",
		"the page shows more context on a click; or pipe it in: git diff FLAG | quire -",
	},
	{"-M --find-renames", "Quire always finds renames, so leave it out; or pipe it in: git diff FLAG | quire -"},
	{"--word-diff --word-diff-regex --color-words", "the page always marks changed words, so leave it out"},
	{"--color-moved --color-moved-ws", "the page always marks moved code, so leave it out"},
	{"-p -u --patch", "leave it out, or use quire export to print the patch"},
	{"--color --no-color --no-ext-diff --no-textconv", "leave it out"},
	{"--no-index", "leave it out: quire A B compares two files or two folders"},
	{"--merge-base", "use --base REV, or A...B"},
	{"--relative", "use --path . to keep only this folder"},
	{"-S -G", "use quire search TEXT --added --deleted"},
	{"-R", "swap the two ends, as in B..A; or pipe it in: git diff -R | quire -"},
	{
		"-a -B -C -D -I -O --text --binary --full-index --break-rewrites --find-copies --find-copies-harder " +
			"--no-renames --diff-filter --diff-algorithm --patience --histogram --minimal --anchored --submodule " +
			"--ignore-submodules --ignore-matching-lines --irreversible-delete --textconv --no-prefix",
		"pipe it in: git diff FLAG | quire -",
	},
}

// adviseOnGitFlag adds what to use instead to the error for a flag of git diff, if the command takes an INPUT.
func adviseOnGitFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || cmd.Flags().Lookup("staged") == nil {
		return err
	}
	flag, typed := "--"+unknown.GetSpecifiedName(), "--"+unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		flag, typed = "-"+letters[:1], "-"+letters
	}
	for _, group := range gitFlags {
		if slices.Contains(strings.Fields(group.flags), flag) {
			return fmt.Errorf("unknown flag %s: %s", flag, strings.ReplaceAll(group.advice, "FLAG", typed))
		}
	}
	return err
}
