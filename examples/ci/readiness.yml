# A GitHub Actions workflow. Copy it to .github/workflows/, build your site before
# the audit, and set SITE to its folder.
name: readiness
on: [pull_request]
permissions:
  contents: read
  security-events: write
env:
  SITE: ./public
jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      - run: go install github.com/readiness/readiness/cmd/readiness@latest
      - run: readiness audit $SITE --output report.json
      - run: readiness render report.json --format markdown --output $GITHUB_STEP_SUMMARY
      - run: readiness render report.json --output report.sarif
      - uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: report.sarif
      # The gate comes last, so that the reports are published even when it is missed.
      - run: readiness render report.json --min-score 60 --fail-on DSC --waive DSC-06
