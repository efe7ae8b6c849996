version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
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
