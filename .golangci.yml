version: "2"

run:
  tests: true
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - makezero
    - nolintlint
    - reassign
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        engine:
          files: ["${base-path}/shared/**", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/klauspost/compress, github.com/quire-review/quire/shared]
          deny:
            - { pkg: net, desc: the engine does no I/O }
            - { pkg: os, desc: the engine does no I/O }
            - { pkg: encoding/json, desc: reflection makes the wasm module much larger }
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
