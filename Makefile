# `make help` lists the targets.

OPERATORS := etcd-druid doris-operator storage-client-operator cluster-claim-operator
OPERATOR ?= $(OPERATORS)
ifneq ($(filter-out $(OPERATORS),$(OPERATOR)),)
$(error OPERATOR must be one of: $(OPERATORS))
endif

# The modules that belong to no operator are left out when OPERATOR names one.
ALL := $(filter file,$(origin OPERATOR))
MODULES := $(if $(ALL),shared) $(OPERATOR)

suite.etcd-druid := etcd
suite.doris-operator := doris
suite.storage-client-operator := storage
suite.cluster-claim-operator := claims
SUITES := $(foreach operator,$(OPERATORS),$(suite.$(operator))) together upgrade quickstart
OPERATOR_SUITES := $(foreach operator,$(OPERATOR),$(suite.$(operator)))
# A label that only some suites have runs those, since a suite in which nothing matches fails.
LABELLED := $(if $(LABEL),$(shell cd e2e && grep -rl --include='*_test.go' 'Label.*"$(LABEL)"' $(OPERATOR_SUITES) | cut -d/ -f1 | uniq))
SUITE ?= $(or $(LABELLED),$(OPERATOR_SUITES))
ifneq ($(filter-out $(SUITES),$(SUITE)),)
$(error SUITE must be one of: $(SUITES))
endif
PROCS ?= 3
COUNT ?= 100 1000
NOISE ?= 5000
SCALE ?= 1
BENCH ?= Fleet RestoreCost BackupCost LargeDeleteCost OutageCost LargeDatabaseCost StartUp

TOOLS := $(CURDIR)/.cache/bin
SHELL := bash
.SHELLFLAGS := -euo pipefail -c
MAKEFLAGS += --no-print-directory
.DEFAULT_GOAL := help

# Every target compiles with the same settings, so they share one build cache. Without the
# workspace, each module has to stand on its own go.mod.
export CGO_ENABLED := 0
export GOWORK ?= off
# A cache shared with another checkout would report that one's files.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/golangci-lint
ifneq ($(wildcard ../shared/compat),)
export QUARTET_REFERENCE ?= $(abspath ../shared)
endif

# Compilers, linters and API servers spend a third of their time collecting garbage at Go's default.
test test-long soak lint verify demo cluster e2e: export GOGC ?= 300

.PHONY: demo cluster demo-down run test test-long soak bench e2e lint verify generate build images provider-image dist help

demo: ## Run the operators and their examples on a kind cluster, and leave it up
	@if hack/engine check; then \
	  hack/cluster up $(OPERATOR) && hack/cluster exec e2e/demo $(SUITE); \
	else \
	  echo 'Falling back to `make run`: the operators on a local API server, where no pods run.'; \
	  $(MAKE) run; \
	fi

cluster: ## Start a kind cluster with the images and all else that a quickstart needs; installs no operator
	@hack/cluster prepare $(OPERATOR)

demo-down: ## Remove the kind cluster, and any that a failed upgrade or quickstart suite has left
	@$(UPGRADE_CLUSTER) down
	@$(QUICKSTART_CLUSTER) down
	@hack/cluster down

run: build ## Run the operators as local processes against an API server; no pods run
	@hack/install-tools kube-apiserver kubectl etcd-3.6
	@go -C e2e build -o $(TOOLS)/local ./cmd/local
	@$(TOOLS)/local $(OPERATOR)

test: SHORT := -short
test: ## Run the unit and integration tests, and the kit's search for crashes; needs no container engine
test-long: TOOLS_FOR_TESTS := $(if $(filter cluster-claim-operator,$(OPERATOR)),capi-core capi-bootstrap capi-controlplane)
test-long: ## The same, with all of the kit's searches and Cluster API's real managers
test test-long:
	@hack/install-tools kube-apiserver helm etcd-3.5 etcd-3.6 etcd-3.7 csi-provisioner $(TOOLS_FOR_TESTS) --optional weed azurite-blob fake-gcs-server ceph-up helm-3 kube-apiserver-oldest
	@failed=0; for module in $(MODULES); do go -C $$module test -vet=off -timeout=1h $(SHORT) $(TESTFLAGS) ./... || failed=1; done; exit $$failed
	@go -C e2e test -vet=off $(TESTFLAGS) -skip '^TestUpgrade$$' ./charts/... ./manual/... ./internal/... ./upgrade/...
	@$(if $(ALL),go -C hack/tools test -vet=off $(TESTFLAGS) ./...)

# Runs the test called $(1) in each of the operators' packages that has one. With one package at a time,
# go test prints as it goes.
each_test = for file in $$(grep -rl 'func $(1)(' $(OPERATOR)); do \
	  QUARTET_FLEET_PROGRAM=$(CURDIR)/bin/$${file%%/*} go -C $${file%/*} test -v -count=1 -timeout=3h -run '^$(1)$$' .; \
	done

soak: export QUARTET_SOAK := 1
soak: ## Run the test kit at every fault point, with a fresh seed [QUARTET_SEED=n]
	@hack/install-tools kube-apiserver helm etcd-3.6
	@$(call each_test,TestKit)

bench: export QUARTET_FLEET_COUNT := $(COUNT)
bench: export QUARTET_FLEET_NOISE := $(NOISE)
bench: export QUARTET_BENCH := 1
bench: export QUARTET_BENCH_SCALE := $(SCALE)
bench: export QUARTET_AGENT_PROGRAM := $(CURDIR)/bin/etcd-agent
bench: build ## Measure costs [BENCH="Fleet StartUp ..."] [COUNT="100 1000"] [NOISE=5000] [SCALE=1]
	@hack/install-tools kube-apiserver helm etcd-3.6
	@$(foreach name,$(filter-out StartUp,$(BENCH)),$(call each_test,Test$(name));)
	@$(if $(and $(filter StartUp,$(BENCH)),$(filter etcd-druid,$(OPERATOR))),$(MAKE) e2e SUITE=etcd LABEL=bench PROCS=1)

GINKGO = ginkgo -v --silence-skips --fail-on-empty --keep-going --timeout=3h --label-filter='$(or $(LABEL),!bench)' $(if $(FOCUS),--focus='$(FOCUS)')
# The upgrade suite starts from the release and a quickstart from nothing, so they have clusters of their own.
# The other suites share one.
QUICKSTART_CLUSTER = QUARTET_CLUSTER=$${QUARTET_CLUSTER:-quartet}-quickstart hack/cluster
UPGRADE_CLUSTER = QUARTET_CLUSTER=$${QUARTET_CLUSTER:-quartet}-upgrade hack/cluster
SHARING := $(filter-out upgrade quickstart,$(SUITE))

e2e: ## Run the suites on kind [SUITE=etcd|doris|storage|claims|together|upgrade|quickstart] [LABEL=smoke|job|mutated] [FOCUS=regexp] [PROCS=3]
	@for suite in $(SUITE); do go -C e2e test -c -vet=off -o ../.cache/e2e/$$suite.test ./$$suite; done
	@GOOS=linux go -C e2e build -ldflags='-s -w' -o ../.cache/e2e/injector ./cmd/injector
	@hack/install-tools ginkgo mkimage etcd-3.6 $(if $(filter together,$(SUITE)),promtool syft) --optional weed
	@$(if $(and $(filter etcd,$(SUITE)),$(if $(filter smoke job mutated bench,$(LABEL)),,all)),hack/install-tools kube-network-policies)
ifneq ($(filter upgrade,$(SUITE)),)
	@$(UPGRADE_CLUSTER) up-released $(OPERATORS)
	@$(UPGRADE_CLUSTER) exec $(GINKGO) .cache/e2e/upgrade.test
	@$(UPGRADE_CLUSTER) down
endif
ifneq ($(filter quickstart,$(SUITE)),)
	@QUARTET_CLUSTER=$${QUARTET_CLUSTER:-quartet}-quickstart $(TOOLS)/$(GINKGO) .cache/e2e/quickstart.test
endif
ifneq ($(SHARING),)
	@hack/cluster up $(foreach operator,$(OPERATORS),$(if $(filter $(suite.$(operator)) together,$(SHARING)),$(operator)))
	@hack/cluster exec $(GINKGO) --procs=$(PROCS) $(SHARING:%=.cache/e2e/%.test)
	@echo 'The cluster is still up for the next run; `make demo-down` removes it.'
endif

lint: ## Run go vet, golangci-lint, and the checkers of scripts, workflows, alerts and charts
	@hack/install-tools golangci-lint shellcheck helm mypy ruff actionlint promtool
	@failed=0; for module in $(MODULES) $(if $(ALL),e2e hack/tools); do \
	  echo "lint: $$module"; (cd $$module && go vet ./... && $(TOOLS)/golangci-lint run) || failed=1; \
	done; exit $$failed
	@git grep --untracked -lE '^#!.*/(env )?(ba)?sh$$' -- ':!*.md' ':!*.go' | xargs $(TOOLS)/shellcheck
	@git ls-files --cached --others --exclude-standard '*.py' | xargs $(TOOLS)/mypy --strict --cache-dir .cache/mypy
	@$(TOOLS)/ruff check --quiet --no-cache
	@PATH=$(TOOLS):$$PATH actionlint
	@$(TOOLS)/promtool test rules monitoring/alerts_test.yaml
	@$(TOOLS)/helm lint --strict --quiet $(OPERATOR:%=charts/%)

verify: ## Check that generated files and every go.mod are current
	@hack/verify

generate: ## Write deep-copy functions and CRDs
	@hack/install-tools controller-gen
	@hack/generate $(MODULES)

build: ## Build static programs into bin/
	@for operator in $(OPERATOR); do hack/package programs $$operator bin; done

images: ## Build image archives into .cache/images/, with no daemon and no base image
	@for operator in $(OPERATOR); do hack/package image $$operator; done

provider-image: ## Build storage-provider's image in Docker [CEPH_BASE=image]
	@eval "$$(hack/engine up)" && hack/provider-image $(CEPH_BASE)

dist: ## Put each operator's chart, images, programs, SBOM and checksums in dist/ [PLATFORMS=linux/amd64]
	@for operator in $(OPERATOR); do hack/package release $$operator; done

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
	@echo
	@echo 'OPERATOR=<name> narrows a target to one of: $(OPERATORS)'
