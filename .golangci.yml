version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Keyword tables hold words of other languages.
      - path: (^|/)(keyword|price|date|timetext|sitedata|sitekind)/
        linters: [misspell]

formatters:
  enable:
    - gofmt
