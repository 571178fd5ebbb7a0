# A GitHub Actions workflow that audits every page of a site's build folder, and comments on a
# pull request with what it changes. Copy it to .github/workflows/, and set the three values
# under env. Install whatever BUILD needs before the first build.
name: readiness
on: pull_request
permissions:
  contents: read
  pull-requests: write
  security-events: write
concurrency:
  group: readiness-${{ github.ref }}
  cancel-in-progress: true
env:
  BUILD: npm ci && npm run build
  FOLDER: public
  SITE_URL: https://example.com/
jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      # HEAD is the pull request merged into its base, and HEAD^ is the base.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: go install github.com/readiness/readiness/cmd/readiness@latest

      - name: Audit the base
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" HEAD^
          cd "$RUNNER_TEMP/base"
          bash -ec "$BUILD"
          readiness audit "./$FOLDER" --base-url "$SITE_URL" --pages all --output "$RUNNER_TEMP/old.json"

      - name: Audit the pull request
        run: |
          bash -ec "$BUILD"
          readiness audit "./$FOLDER" --base-url "$SITE_URL" --pages all --output "$RUNNER_TEMP/new.json"

      - name: Write the reports
        working-directory: ${{ runner.temp }}
        run: |
          readiness diff old.json new.json --output diff.md || [ $? -eq 1 ] # 1 is a regression, which the last step judges
          readiness render new.json --output readiness.sarif
          readiness render new.json --output readiness.html
          readiness render new.json --format markdown | cat diff.md - >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v5
        with:
          name: readiness
          path: ${{ runner.temp }}/readiness.html

      # A fork's token cannot comment, so its diff is in the job's summary alone.
      - name: Comment with the diff
        if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/diff.md" --edit-last --create-if-none

      # Remove this step if the repository has no code scanning.
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/readiness.sarif
          category: readiness

      # The gate comes last, so that the reports are published even when it is missed.
      - name: Fail on a regression
        working-directory: ${{ runner.temp }}
        run: readiness render new.json --baseline old.json
