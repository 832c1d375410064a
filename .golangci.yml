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
        # The layers, from the bottom up. docs/internals/packages.md draws them.
        model:
          files:
            - "${base-path}/internal/model/**"
            - "!$test"
          list-mode: lax
          deny:
            - { pkg: github.com/quire-review/quire/, desc: imports point down the layers }
            - { pkg: net/http, desc: only the server knows HTTP statuses }
        store:
          files:
            - "${base-path}/internal/store/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/quire-review/quire/internal/blob
            - github.com/quire-review/quire/internal/model
          deny:
            - { pkg: github.com/quire-review/quire/, desc: imports point down the layers }
            - { pkg: net/http, desc: only the server knows HTTP statuses }
        blob:
          files:
            - "${base-path}/internal/blob/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/quire-review/quire/internal/model
          deny:
            - { pkg: github.com/quire-review/quire/, desc: imports point down the layers }
        views:
          files:
            - "${base-path}/views/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/quire-review/quire/shared
          deny:
            - { pkg: github.com/quire-review/quire/, desc: imports point down the layers }
        basics:
          files:
            - "${base-path}/internal/git/**"
            - "${base-path}/internal/driver/**"
            - "${base-path}/internal/syntax/**"
            - "${base-path}/internal/sides/**"
            - "${base-path}/internal/linediff/**"
            - "${base-path}/internal/highlight/**"
            - "${base-path}/internal/terminal/**"
            - "${base-path}/internal/atomicfile/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/quire-review/quire/internal/model
            - github.com/quire-review/quire/internal/syntax
            - github.com/quire-review/quire/shared
            - github.com/quire-review/quire/wasm
          deny:
            - { pkg: github.com/quire-review/quire/, desc: imports point down the layers }
        explain:
          files:
            - "${base-path}/internal/explain/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/quire-review/quire/internal/comments/markdown
            - github.com/quire-review/quire/internal/driver
            - github.com/quire-review/quire/internal/explain
            - github.com/quire-review/quire/internal/linediff
            - github.com/quire-review/quire/internal/model
            - github.com/quire-review/quire/internal/sides
            - github.com/quire-review/quire/internal/syntax
            - github.com/quire-review/quire/internal/terminal
            - github.com/quire-review/quire/shared
          deny:
            - { pkg: github.com/quire-review/quire/, desc: imports point down the layers }
        comments:
          files:
            - "${base-path}/internal/comments/**"
            - "${base-path}/internal/report/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/quire-review/quire/internal/driver
            - github.com/quire-review/quire/internal/model
            - github.com/quire-review/quire/internal/terminal
            - github.com/quire-review/quire/shared
          deny:
            - { pkg: github.com/quire-review/quire/, desc: imports point down the layers }
        forge:
          files:
            - "${base-path}/internal/forge/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/quire-review/quire/internal/git
            - github.com/quire-review/quire/internal/model
          deny:
            - { pkg: github.com/quire-review/quire/, desc: imports point down the layers }
        ingest:
          files:
            - "${base-path}/internal/ingest/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/quire-review/quire/internal/comments
            - github.com/quire-review/quire/internal/driver
            - github.com/quire-review/quire/internal/explain
            - github.com/quire-review/quire/internal/ingest
            - github.com/quire-review/quire/internal/linediff
            - github.com/quire-review/quire/internal/model
            - github.com/quire-review/quire/internal/sides
            - github.com/quire-review/quire/shared
          deny:
            - { pkg: github.com/quire-review/quire/, desc: imports point down the layers }
        hub:
          files:
            - "${base-path}/internal/hub/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/quire-review/quire/internal/atomicfile
            - github.com/quire-review/quire/internal/blob
            - github.com/quire-review/quire/internal/comments
            - github.com/quire-review/quire/internal/driver
            - github.com/quire-review/quire/internal/hub
            - github.com/quire-review/quire/internal/ingest
            - github.com/quire-review/quire/internal/model
            - github.com/quire-review/quire/internal/store
            - github.com/quire-review/quire/shared
          deny:
            - { pkg: github.com/quire-review/quire/, desc: imports point down the layers }
        clients:
          files:
            - "${base-path}/internal/client/**"
            - "${base-path}/internal/agent/**"
            - "!$test"
          list-mode: lax
          deny:
            - { pkg: github.com/quire-review/quire/internal/hub, desc: clients reach the hub only through the API }
            - { pkg: github.com/quire-review/quire/internal/store, desc: clients reach the hub only through the API }
            - { pkg: github.com/quire-review/quire/internal/blob, desc: clients reach the hub only through the API }
            - { pkg: github.com/quire-review/quire/server, desc: clients reach the hub only through the API }
            - { pkg: github.com/quire-review/quire/internal/cli/, desc: imports point down the layers }
        server:
          files:
            - "${base-path}/server/**"
            - "!$test"
          list-mode: lax
          deny:
            - { pkg: github.com/quire-review/quire/internal/cli/, desc: imports point down the layers }
            - { pkg: github.com/quire-review/quire/internal/store, desc: the store is private to the hub }
            - { pkg: github.com/quire-review/quire/internal/forge, desc: only a command reaches a forge }
        commands:
          files:
            - "${base-path}/internal/cli/**"
            - "${base-path}/cmd/**"
            - "${base-path}/bench/**"
            - "!$test"
          list-mode: lax
          deny:
            - { pkg: github.com/quire-review/quire/internal/store, desc: the store is private to the hub }
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, golines]
  settings:
    golines:
      max-len: 120
      reformat-tags: false
      chain-split-dots: false

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
