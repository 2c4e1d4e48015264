version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - lll
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    lll:
      line-length: 160
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofumpt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
