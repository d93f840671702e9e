# go-opencl's headers are noisy unless they are told the version.
export CGO_CFLAGS ?= -O2 -DCL_TARGET_OPENCL_VERSION=120

ENGINE ?= podman

# What each check needs from Debian, as scripts/setup takes it.
TEST_TOOLS := chromium pdftotext:poppler-utils
NETWORK_TOOLS := ip:iproute2 nft:nftables
IMAGE_TOOLS := podman runc catatonit mmdebstrap
LINT_TOOLS := shellcheck yamllint npx:npm

.PHONY: run build binaries bin/coordinator bin/island dist image test privileged packages base-images k8s chaos oclgrind
.PHONY: wheel python-test bench bench-test lint debian-tools conda-tools

run: build ## solve an example on two islands
	bin/coordinator run examples/island-ga.yaml --islands 2

build: ## build bin/coordinator and bin/island
	@scripts/setup
	@$(MAKE) --no-print-directory binaries

binaries: bin/coordinator bin/island

bin/coordinator:
	CGO_ENABLED=0 go build -buildvcs=auto -o bin/ ./cmd/coordinator

bin/island:
	go build -buildvcs=auto -o bin/ ./cmd/island

dist: build ## pack both commands, the examples, the manifests and the docs into dist/
	scripts/dist

wheel: build ## pack the Python package, with both commands inside, into dist/
	@scripts/setup hatchling:python3-hatchling
	rm -f dist/skerry-*.whl
	cd python && hatchling build --target wheel --directory ../dist
	chmod a+r dist/skerry-*.whl

image: ## build the container image, as "skerry"
	$(ENGINE) build --file Containerfile --tag skerry $(IMAGE_FLAGS) .

# The race detector makes arithmetic ten times slower, and cannot see into the processes that e2e starts.
# What these packages run side by side also runs in the tests of island and internal/discover, or in the one test named below.
UNRACED := ./e2e ./spec $(addprefix ./internal/,convergence fit formula front local minimum multistart ordering route surrogate table verify)

# The property tests try the same cases each time. RAPID_SEED=0 makes them try new ones.
export RAPID_SEED ?= 1

# The tests leave vetting to lint.
test: ## run the tests, on the best OpenCL device or on $SKERRY_TEST_DEVICE
	@scripts/setup $(TEST_TOOLS)
	go test -race -vet=off -timeout 30m $$(go list ./... | grep -vxF "$$(go list $(UNRACED))")
	go test -race -vet=off ./internal/multistart -run NotOnTheCores
	go test -vet=off -timeout 30m $(UNRACED)

privileged: ## as root: test a full disk and a network partition
	@scripts/setup $(NETWORK_TOOLS)
	scripts/privileged

# These tests build their own commands, so SKERRY_TEST_BIN spares them the harness's.
packages: ## test the tarball, go install and an importing module
	@scripts/setup git
	SKERRY_TEST_BIN=/nonexistent go test ./e2e -vet=off -count 1 -timeout 30m -tags packages -run TestPackage

python-test: build ## lint and test the Python package, and its wheel
	scripts/python-test

base-images:
	@scripts/setup $(IMAGE_TOOLS)
	scripts/base-images

k8s: base-images ## as root: test the manifests on a real control plane, and the image in podman
	@scripts/setup $(NETWORK_TOOLS)
	scripts/k8s

chaos: ## the long form of the chaos test
	@scripts/setup
	go test ./e2e -count 1 -timeout 30m -run TestChaos -faults 100

oclgrind: ## look for races and stray accesses in every kernel
	@scripts/setup oclgrind
	scripts/oclgrind

bench: build ## compare with pygmo, pymoo, scipy and JAX; BENCH_FLAGS=--help lists the choices
	scripts/python -m bench $(BENCH_FLAGS)
	POCL_MAX_PTHREAD_COUNT=2 go test ./island -cpu 2 -run none -bench OptimizeFunction

bench-test: build ## test that the comparison is fair
	scripts/python -m unittest bench.test_bench

lint:
	@scripts/setup $(LINT_TOOLS)
	! gofmt -l . | grep .
	"$$(scripts/conda lint)/golangci-lint" run
	shellcheck .ci/run scripts/* deploy/k8s/fetch examples/*.sh
	yamllint --strict deploy examples bench python/environment.yml
	scripts/python -m ruff format --check bench
	scripts/python -m ruff check bench
	scripts/python -m mypy --config-file bench/pyproject.toml bench
	npx --yes eslint@9.39.1 internal/statuspage/web

debian-tools: ## install what all the checks need from Debian, in one go
	scripts/setup $(TEST_TOOLS) $(NETWORK_TOOLS) $(IMAGE_TOOLS) $(LINT_TOOLS) git oclgrind

conda-tools: ## install what all the checks need from conda-forge
	scripts/conda lint
	scripts/conda python
	scripts/conda wheel
	scripts/conda pymoo
	scripts/conda k8s
