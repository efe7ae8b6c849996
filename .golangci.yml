version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - ginkgolinter
    - gocritic
    - intrange
    - loggercheck
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    # The layers of docs/development.md. A rule's longest match wins, so `allow` lists the exceptions to `deny`.
    depguard:
      rules:
        # Between modules.
        library:
          files: ["${config-path}/shared/**"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/shared
          deny:
            - pkg: github.com/quartet-operators/quartet/
              desc: the library imports no operator
        etcd-druid:
          files: ["${config-path}/etcd-druid/**"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/etcd-druid
            - github.com/quartet-operators/quartet/shared
          deny:
            - pkg: github.com/quartet-operators/quartet/
              desc: an operator imports no other operator
        doris-operator:
          files: ["${config-path}/doris-operator/**"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/doris-operator
            - github.com/quartet-operators/quartet/shared
          deny:
            - pkg: github.com/quartet-operators/quartet/
              desc: an operator imports no other operator
        storage-client-operator:
          files: ["${config-path}/storage-client-operator/**"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/storage-client-operator
            - github.com/quartet-operators/quartet/shared
          deny:
            - pkg: github.com/quartet-operators/quartet/
              desc: an operator imports no other operator
        cluster-claim-operator:
          files: ["${config-path}/cluster-claim-operator/**"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/cluster-claim-operator
            - github.com/quartet-operators/quartet/shared
          deny:
            - pkg: github.com/quartet-operators/quartet/
              desc: an operator imports no other operator

        # In every module.
        test-code:
          files:
            - "${config-path}/*/cmd/**"
            - "${config-path}/*/internal/**"
            - "!${config-path}/e2e/**"
            - "!${config-path}/shared/testkit/**"
            - "!$test"
          deny:
            - pkg: github.com/quartet-operators/quartet/etcd-druid/test
              desc: only tests import test code
            - pkg: github.com/quartet-operators/quartet/doris-operator/test
            - pkg: github.com/quartet-operators/quartet/storage-client-operator/test
            - pkg: github.com/quartet-operators/quartet/cluster-claim-operator/test
            - pkg: github.com/quartet-operators/quartet/shared/testenv
            - pkg: github.com/quartet-operators/quartet/shared/testkit
            - pkg: github.com/quartet-operators/quartet/shared/golden
        api:
          files: ["${config-path}/*/api/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/shared/progress
          deny:
            - pkg: github.com/quartet-operators/quartet/etcd-druid/internal
              desc: API types import only API types
            - pkg: github.com/quartet-operators/quartet/doris-operator/internal
            - pkg: github.com/quartet-operators/quartet/storage-client-operator/internal
            - pkg: github.com/quartet-operators/quartet/cluster-claim-operator/internal
            - pkg: github.com/quartet-operators/quartet/shared/
            - pkg: sigs.k8s.io/controller-runtime
            - pkg: k8s.io/client-go

        # shared.
        below-the-reconciler:
          files:
            - "${config-path}/shared/convert/**"
            - "${config-path}/shared/foreignkind/**"
            - "${config-path}/shared/internal/**"
            - "${config-path}/shared/outcome/**"
            - "${config-path}/shared/pki/**"
            - "${config-path}/shared/pods/**"
            - "${config-path}/shared/poll/**"
            - "${config-path}/shared/progress/**"
            - "${config-path}/shared/unsupported/**"
            - "${config-path}/shared/webhooks/**"
            - "!$test"
          deny:
            - pkg: github.com/quartet-operators/quartet/shared/component
              desc: the reconciler and the command line are built on this package
            - pkg: github.com/quartet-operators/quartet/shared/cli
        reconciler:
          files: ["${config-path}/shared/component/**", "!$test"]
          deny:
            - pkg: github.com/quartet-operators/quartet/shared/cli
              desc: the command line is built on the reconciler

        # etcd-druid. The operator and the agent share only member, and the packages below it.
        etcd-operator:
          files: ["${config-path}/etcd-druid/cmd/etcd-druid/**", "${config-path}/etcd-druid/internal/controller/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/etcd-druid/api
            - github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source
            - github.com/quartet-operators/quartet/etcd-druid/internal/backup/store$
            - github.com/quartet-operators/quartet/etcd-druid/internal/controller
            - github.com/quartet-operators/quartet/etcd-druid/internal/member
            - github.com/quartet-operators/quartet/etcd-druid/internal/operator
            - github.com/quartet-operators/quartet/etcd-druid/internal/quorum
            - github.com/quartet-operators/quartet/etcd-druid/internal/schedule
            - github.com/quartet-operators/quartet/etcd-druid/internal/webhook
          deny:
            - pkg: github.com/quartet-operators/quartet/etcd-druid/
              desc: the operator knows the agent only through package member
        etcd-operator-parts:
          files: ["${config-path}/etcd-druid/internal/operator/**", "${config-path}/etcd-druid/internal/webhook/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/etcd-druid/api
            - github.com/quartet-operators/quartet/etcd-druid/internal/backup/store$
            - github.com/quartet-operators/quartet/etcd-druid/internal/member
            - github.com/quartet-operators/quartet/etcd-druid/internal/operator
          deny:
            - pkg: github.com/quartet-operators/quartet/etcd-druid/
              desc: this package is below the controllers
        etcd-decisions:
          files: ["${config-path}/etcd-druid/internal/quorum/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/etcd-druid/internal/backup/store$
            - github.com/quartet-operators/quartet/etcd-druid/internal/member
          deny:
            - pkg: github.com/quartet-operators/quartet/etcd-druid/
              desc: decisions use no controller, agent or Kubernetes client
            - pkg: sigs.k8s.io/controller-runtime/pkg/client
        etcd-agent:
          files: ["${config-path}/etcd-druid/cmd/etcd-agent/**", "${config-path}/etcd-druid/internal/agent/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/etcd-druid/internal/agent
            - github.com/quartet-operators/quartet/etcd-druid/internal/backup
            - github.com/quartet-operators/quartet/etcd-druid/internal/durable
            - github.com/quartet-operators/quartet/etcd-druid/internal/member
            - github.com/quartet-operators/quartet/etcd-druid/internal/schedule
          deny:
            - pkg: github.com/quartet-operators/quartet/etcd-druid/
              desc: the agent knows the operator only through package member
            - pkg: k8s.io/
            - pkg: sigs.k8s.io/controller-runtime
        etcd-backups:
          files: ["${config-path}/etcd-druid/internal/backup/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/etcd-druid/internal/backup
            - github.com/quartet-operators/quartet/etcd-druid/internal/durable
            - github.com/quartet-operators/quartet/etcd-druid/internal/member
          deny:
            - pkg: github.com/quartet-operators/quartet/etcd-druid/
              desc: backups know neither program, nor Kubernetes
            - pkg: k8s.io/
            - pkg: sigs.k8s.io/controller-runtime
        etcd-contract:
          files:
            - "${config-path}/etcd-druid/internal/member/**"
            - "${config-path}/etcd-druid/internal/durable/**"
            - "${config-path}/etcd-druid/internal/schedule/**"
            - "${config-path}/etcd-druid/internal/backup/store/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/etcd-druid/internal/backup/store$
          deny:
            - pkg: github.com/quartet-operators/quartet/etcd-druid/
              desc: both programs import this package
            - pkg: k8s.io/
            - pkg: sigs.k8s.io/controller-runtime

        # doris-operator. The operator and the guard share only guardcontract, and the parser of conf files.
        doris-operator-program:
          files: ["${config-path}/doris-operator/cmd/doris-operator/**", "${config-path}/doris-operator/internal/controller/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/doris-operator/api
            - github.com/quartet-operators/quartet/doris-operator/internal/clusterspec
            - github.com/quartet-operators/quartet/doris-operator/internal/controller
            - github.com/quartet-operators/quartet/doris-operator/internal/doris
            - github.com/quartet-operators/quartet/doris-operator/internal/guardcontract
            - github.com/quartet-operators/quartet/doris-operator/internal/nodegroup
            - github.com/quartet-operators/quartet/doris-operator/internal/webhook
          deny:
            - pkg: github.com/quartet-operators/quartet/doris-operator/
              desc: the operator knows the guard only through package guardcontract
        doris-common:
          files: ["${config-path}/doris-operator/internal/controller/common/**", "!$test"]
          deny:
            - pkg: github.com/quartet-operators/quartet/doris-operator/internal/controller/
              desc: each kind is built on package common
        doris-specs:
          files: ["${config-path}/doris-operator/internal/clusterspec/**", "${config-path}/doris-operator/internal/webhook/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/doris-operator/api
            - github.com/quartet-operators/quartet/doris-operator/internal/clusterspec
            - github.com/quartet-operators/quartet/doris-operator/internal/doris
            - github.com/quartet-operators/quartet/doris-operator/internal/nodegroup
          deny:
            - pkg: github.com/quartet-operators/quartet/doris-operator/
              desc: this package is below the controllers
        doris-node-groups:
          files: ["${config-path}/doris-operator/internal/nodegroup/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/doris-operator/api/common
            - github.com/quartet-operators/quartet/doris-operator/internal/doris
            - github.com/quartet-operators/quartet/doris-operator/internal/guardcontract
          deny:
            - pkg: github.com/quartet-operators/quartet/doris-operator/
              desc: node groups know no kind
        doris-decisions:
          files: ["${config-path}/doris-operator/internal/doris/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/doris-operator/internal/doris
            - github.com/quartet-operators/quartet/doris-operator/internal/guardcontract
          deny:
            - pkg: github.com/quartet-operators/quartet/doris-operator/
              desc: decisions use no controller, guard or Kubernetes client
            - pkg: sigs.k8s.io/controller-runtime/pkg/client
        doris-guard:
          files: ["${config-path}/doris-operator/cmd/doris-guard/**", "${config-path}/doris-operator/internal/guard/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/doris-operator/internal/doris/conf
            - github.com/quartet-operators/quartet/doris-operator/internal/guard
          deny:
            - pkg: github.com/quartet-operators/quartet/doris-operator/
              desc: the guard knows the operator only through package guardcontract
            - pkg: k8s.io/
            - pkg: sigs.k8s.io/controller-runtime
        doris-contract:
          files:
            - "${config-path}/doris-operator/internal/guardcontract/**"
            - "${config-path}/doris-operator/internal/doris/conf/**"
            - "!$test"
          deny:
            - pkg: github.com/quartet-operators/quartet/doris-operator/
              desc: both programs import this package
            - pkg: k8s.io/
            - pkg: sigs.k8s.io/controller-runtime

        # storage-client-operator. The client and the provider share only protocol.
        storage-client:
          files:
            - "${config-path}/storage-client-operator/cmd/storage-client-operator/**"
            - "${config-path}/storage-client-operator/internal/client/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/storage-client-operator/api
            - github.com/quartet-operators/quartet/storage-client-operator/internal/client
            - github.com/quartet-operators/quartet/storage-client-operator/internal/protocol
          deny:
            - pkg: github.com/quartet-operators/quartet/storage-client-operator/
              desc: the client knows the provider only through package protocol
        storage-client-parts:
          files:
            - "${config-path}/storage-client-operator/internal/client/**"
            - "!${config-path}/storage-client-operator/internal/client/controller/**"
            - "!$test"
          deny:
            - pkg: github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller
              desc: this package is below the controllers and the webhook
            - pkg: github.com/quartet-operators/quartet/storage-client-operator/internal/client/webhook
        storage-provider:
          files:
            - "${config-path}/storage-client-operator/cmd/storage-provider/**"
            - "${config-path}/storage-client-operator/internal/provider/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/storage-client-operator/api/crds
            - github.com/quartet-operators/quartet/storage-client-operator/api/storage
            - github.com/quartet-operators/quartet/storage-client-operator/internal/protocol
            - github.com/quartet-operators/quartet/storage-client-operator/internal/provider
          deny:
            - pkg: github.com/quartet-operators/quartet/storage-client-operator/
              desc: the provider knows the client only through package protocol
        storage-provider-controllers:
          files:
            - "${config-path}/storage-client-operator/internal/provider/controller/**"
            - "${config-path}/storage-client-operator/internal/provider/keys/**"
            - "!$test"
          deny:
            - pkg: github.com/quartet-operators/quartet/storage-client-operator/internal/provider/server
              desc: the server is built on this package
        storage-systems:
          files:
            - "${config-path}/storage-client-operator/internal/protocol/**"
            - "${config-path}/storage-client-operator/internal/provider/ceph/**"
            - "!$test"
          deny:
            - pkg: github.com/quartet-operators/quartet/storage-client-operator/
              desc: this package knows no controller and no Kubernetes client
            - pkg: sigs.k8s.io/controller-runtime/pkg/client

        # cluster-claim-operator.
        claims-parts:
          files:
            - "${config-path}/cluster-claim-operator/internal/**"
            - "!${config-path}/cluster-claim-operator/internal/controller/**"
            - "!$test"
          deny:
            - pkg: github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller
              desc: this package is below the controllers and the webhook
            - pkg: github.com/quartet-operators/quartet/cluster-claim-operator/internal/webhook
        claims-approval:
          files: ["${config-path}/cluster-claim-operator/internal/approval/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/cluster-claim-operator/api
            - github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval
            - github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson
            - github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec
            - github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout
          deny:
            - pkg: github.com/quartet-operators/quartet/cluster-claim-operator/
              desc: approval is below the providers
        claims-inside-a-cluster:
          files:
            - "${config-path}/cluster-claim-operator/internal/access/**"
            - "${config-path}/cluster-claim-operator/internal/addons/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/cluster-claim-operator/internal/access
            - github.com/quartet-operators/quartet/cluster-claim-operator/api
            - github.com/quartet-operators/quartet/cluster-claim-operator/internal/config
          deny:
            - pkg: github.com/quartet-operators/quartet/cluster-claim-operator/
              desc: this package is below the providers
        claims-specs:
          files:
            - "${config-path}/cluster-claim-operator/internal/asjson/**"
            - "${config-path}/cluster-claim-operator/internal/clusterspec/**"
            - "${config-path}/cluster-claim-operator/internal/config/**"
            - "${config-path}/cluster-claim-operator/internal/rollout/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/quartet-operators/quartet/cluster-claim-operator/api
            - github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson
            - github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec
            - github.com/quartet-operators/quartet/cluster-claim-operator/internal/config
          deny:
            - pkg: github.com/quartet-operators/quartet/cluster-claim-operator/
              desc: this package is below approval and the providers
    govet:
      enable-all: true
      disable: [fieldalignment, shadow]
    modernize:
      # In API types, omitempty is what marks a field as optional.
      disable: [omitzero]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments:
            - allowed-packages: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]
    staticcheck:
      checks: [all, -ST1000, -ST1020, -ST1021, -ST1022]
      dot-import-whitelist: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]
  exclusions:
    presets: [comments, std-error-handling]
    rules:
      # The linter cannot see that these implement a generic interface.
      - linters: [unused]
        text: '^func ((Action|Component)\[S\]\.(name|prerequisites|run|teardown)|\(\*run\[S\]\)\.areApplied) is unused'

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/quartet-operators/quartet]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
