# Generated wasm differs between Go releases, so `make generate` uses the one in go.mod.
GO_VERSION := $(shell awk '$$1 == "go" { print $$2 }' go.mod)
QUIRE := bin/quire$(shell go env GOEXE)
DIST := dist

# Tests run in their package's folder, where a relative path would point elsewhere.
ifneq ($(QUIRE_REFERENCE),)
override QUIRE_REFERENCE := $(abspath $(QUIRE_REFERENCE))
export QUIRE_REFERENCE
endif

.PHONY: run build test test-browser generate format lint bench dist

run: build
	$(QUIRE) view $(if $(INPUT),"$$INPUT",--demo) $(ARGS)

build:
	CGO_ENABLED=0 go build -trimpath -o $(QUIRE) ./cmd/quire

test:
	@sh .ci/test main $(ARGS)

test-browser:
	@sh .ci/test browser $(ARGS)

generate:
	GOTOOLCHAIN=go$(GO_VERSION) go generate ./internal/highlight ./internal/syntax ./wasm ./views ./static

format:
	@bash .ci/npm
	node_modules/.bin/dprint fmt
	bash .ci/golangci fmt

lint:
	@bash .ci/lint

bench: build
	go run ./bench -quire $(QUIRE) $(ARGS)

dist:
	go run ./internal/tools/release -o "$(DIST)" -version "$(VERSION)" -targets "$(TARGETS)"
