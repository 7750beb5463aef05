# Copy to .github/workflows/mcpsnap.yml.
name: MCP contract

on: pull_request

permissions:
  contents: read

jobs:
  contract:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # the review needs the merge base
      # Install and build your server here.
      - uses: mcpsnap/mcpsnap@main # pin this to a commit
        with:
          fail-on: breaking
