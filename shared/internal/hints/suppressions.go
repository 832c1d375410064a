package hints

import (
	"bytes"
)

const (
	linterOff   = "Linter switched off"
	typesOff    = "Type check switched off"
	securityOff = "Security check switched off"
	warningOff  = "Warning switched off"
	coverageOff = "Code left out of coverage"
)

var suppressions = ofRule(suppressedCheck, []group{
	{reason: linterOff, in: anySource, where: startsComment, detail: listOfChecks, phrases: `nolint|nolintnextline
		nolintbegin|lint:ignore|lint:file-ignore|revive:disable|noqa|flake8: noqa|ruff: noqa|pylint: disable*
		pylint: skip-file|eslint-disable|oxlint-disable|tslint:disable|biome-ignore|deno-lint-ignore|jshint ignore
		rubocop: disable|rubocop: todo|standard:disable|nopmd|checkstyle: off|noinspection|resharper disable
		cppcheck-suppress|shellcheck disable|hadolint ignore|yamllint disable|swiftlint:disable|phpcs:ignore
		phpcs:disable`},
	{reason: typesOff, in: anyCode, where: startsComment, detail: listOfChecks, phrases: `type: ignore|pyright: ignore
		mypy: ignore-errors|mypy: disable-error-code|pyre-ignore|pyre-fixme|pytype: disable|typed: ignore`},
	{reason: typesOff, in: anyCode, where: startsComment, phrases: `@ts-ignore|@ts-nocheck|$flowfixme|@phpstan-ignore`},
	// In a test, this is how to assert that something does not compile.
	{reason: typesOff, in: javascript, where: startsComment, when: outsideTests, phrases: `@ts-expect-error`},
	{reason: securityOff, in: anySource, where: startsComment, detail: listOfChecks, phrases: `nosec|nosonar|nosemgrep
		gosec:disable|lgtm [|codeql [|gitleaks:allow|pragma: allowlist secret|checkov:skip|tfsec:ignore|trivy:ignore`},
	{reason: coverageOff, in: anyCode, where: startsComment, phrases: `pragma: no cover|pragma: no branch
		istanbul ignore|node:coverage ignore|node:coverage disable|:nocov:|lcov_excl_line|lcov_excl_start
		gcovr_excl_line|gcovr_excl_start|coverage:ignore|@codecoverageignore`},
	{
		reason:  coverageOff,
		in:      javascript,
		where:   inComment,
		when:    followsCoverageTool,
		phrases: `ignore next|ignore start`,
	},
	{reason: coverageOff, in: csharp | rust, where: inCode, phrases: `excludefromcodecoverage|coverage(off)`},
	{
		reason:  warningOff,
		in:      rust,
		where:   inCode,
		detail:  listOfChecks,
		phrases: `#[allow(|#![allow(|#[expect(|#![expect(`,
	},
	{reason: warningOff, in: java, where: inCode, detail: listOfChecks, phrases: `@suppresswarnings|@suppressfbwarnings
		@suppresslint|@suppress(|@file:suppress(`},
	{reason: warningOff, in: csharp | cFamily, where: inCode, detail: listOfChecks, phrases: `pragma warning disable
		pragma warning ( disable|pragma warning ( suppress|pragma gcc diagnostic ignored|pragma clang diagnostic ignored
		suppressmessage (|#nullable disable|no_sanitize*`},
	{reason: "Failure of a check ignored", in: settings, where: inCode, phrases: `continue-on-error=true
		continueonerror=true|allow_failure=true|git commit*--no-verify|git push*--no-verify|-dskiptests
		-dmaven.test.skip|--passwithnotests|--exit-zero`},
	{reason: typesOff, in: settings | javascript, where: inCode, phrases: `noimplicitany=false|strictnullchecks=false
		ignorebuilderrors=true`},
})

// listOfChecks leaves out the explanation after a directive, and the plugin before a name. Both may be reworded.
func listOfChecks(rest []byte) []byte {
	if end := bytes.IndexAny(rest, "#)]*"); end >= 0 {
		rest = rest[:end]
	}
	rest, _, _ = bytes.Cut(rest, []byte("//"))
	rest, _, _ = bytes.Cut(rest, []byte(" --"))
	var names []byte
	for name := range bytes.SplitSeq(rest, []byte(",")) {
		names = append(names, name[bytes.LastIndexByte(name, '/')+1:]...)
	}
	return names
}

// followsCoverageTool is for the names c8 and v8, which are too short to start a phrase.
func followsCoverageTool(m *match, _ *surroundings) bool {
	return bytes.HasSuffix(m.before, []byte("8 "))
}
