# go-opencl's headers are noisy unless they are told the version.
export CGO_CFLAGS ?= -O2 -DCL_TARGET_OPENCL_VERSION=120

ENGINE ?= podman
GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: run build binaries dist image test privileged packages k8s chaos oclgrind bench bench-test lint

run: build ## solve an example on two islands
	bin/coordinator run examples/island-ga.yaml --islands 2

build: ## build bin/coordinator and bin/island
	@scripts/setup
	@$(MAKE) --no-print-directory binaries

binaries:
	CGO_ENABLED=0 go build -buildvcs=auto -o bin/ ./cmd/coordinator
	go build -buildvcs=auto -o bin/ ./cmd/island

dist: build ## pack both commands, the examples, the manifests and the docs into dist/
	scripts/dist

image: ## build the container image, as "skerry"
	$(ENGINE) build --file Containerfile --tag skerry $(IMAGE_FLAGS) .

test: ## run the tests, on the best OpenCL device or on $SKERRY_TEST_DEVICE
	@scripts/setup chromium
	go test -race -timeout 30m ./...

privileged: ## as root: test a full disk and a network partition
	@scripts/setup ip:iproute2 nft:nftables
	scripts/privileged

packages: ## test the tarball, go install and an importing module
	@scripts/setup git
	go test ./e2e -count 1 -timeout 30m -tags packages -run TestPackage

k8s: ## as root: test the manifests on a real control plane, and the image in podman
	@scripts/setup ip:iproute2 nft:nftables podman runc catatonit mmdebstrap
	scripts/k8s

chaos: ## the long form of the chaos test
	@scripts/setup
	go test ./e2e -count 1 -timeout 30m -run TestChaos -faults 100

oclgrind: ## look for races and stray accesses in every kernel
	@scripts/setup oclgrind
	scripts/oclgrind

bench: build ## compare with pygmo, scipy and JAX; BENCH_FLAGS=--help lists the choices
	scripts/python -m bench $(BENCH_FLAGS)

bench-test: build ## test that the comparison is fair
	scripts/python -m unittest bench.test_bench

lint:
	@scripts/setup shellcheck yamllint npx:npm
	! gofmt -l . | grep .
	go run $(GOLANGCI_LINT) run
	shellcheck .ci/run scripts/* deploy/k8s/fetch examples/*.sh
	yamllint --strict deploy examples bench
	scripts/python -m ruff format --check bench
	scripts/python -m ruff check bench
	scripts/python -m mypy --config-file bench/pyproject.toml bench
	npx --yes eslint@9.39.1 internal/statuspage/web
