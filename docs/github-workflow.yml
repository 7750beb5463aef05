# Copy to .github/workflows/mcpsnap.yml.
name: MCP contract

on: pull_request

permissions:
  contents: read

jobs:
  contract:
    runs-on: ubuntu-latest
    env:
      BASE: origin/${{ github.base_ref }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: go install github.com/mcpsnap/mcpsnap/cmd/mcpsnap@latest
      # Build a server in another language here.
      - name: Check that the goldens are current
        run: mcpsnap -format github
      - name: Summarise the changes
        run: mcpsnap diff -base "$BASE" -format markdown -fail-on none >> "$GITHUB_STEP_SUMMARY"
      - name: Fail on a break that breaks.txt does not acknowledge
        run: mcpsnap diff -base "$BASE" -format github
