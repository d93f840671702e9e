# go-opencl's headers are noisy unless they are told the version.
export CGO_CFLAGS ?= -O2 -DCL_TARGET_OPENCL_VERSION=120

GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: run build test privileged chaos oclgrind lint

run: build ## solve an example on two islands
	bin/coordinator run examples/island-ga.yaml --islands 2

build: ## build bin/coordinator and bin/island
	@scripts/setup
	CGO_ENABLED=0 go build -o bin/ ./cmd/coordinator
	go build -o bin/ ./cmd/island

test: ## run the tests, on the best OpenCL device or on $SKERRY_TEST_DEVICE
	@scripts/setup
	go test -race -timeout 30m ./...

privileged: ## as root: test a full disk and a network partition
	@scripts/setup ip:iproute2 nft:nftables
	scripts/privileged

chaos: ## the long form of the chaos test
	@scripts/setup
	go test ./e2e -count 1 -timeout 30m -run TestChaos -faults 100

oclgrind: ## look for races and stray accesses in every kernel
	@scripts/setup oclgrind
	scripts/oclgrind

lint:
	@scripts/setup shellcheck
	test -z "$$(gofmt -l . | tee /dev/stderr)"
	go run $(GOLANGCI_LINT) run
	shellcheck .ci/run scripts/*
