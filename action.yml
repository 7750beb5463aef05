name: mcpsnap
description: Check an MCP server against its goldens, and grade what a pull request changes for its clients.

inputs:
  command:
    description: >-
      How to run the mcpsnap that your project pins, such as "npx mcpsnap" or "uv run mcpsnap".
      By default the action builds its own version, with the runner's Go.
    default: ""
  args:
    description: Further arguments of the check, as shell words, such as "-strict -- node dist/server.js".
    default: ""
  base:
    description: The git ref to review against. By default the base of the pull request; without one, only the check runs.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || '' }}
  fail-on:
    description: "The mildest change that fails the review: breaking, review, any or none."
    default: breaking
  working-directory:
    description: The folder to run in.
    default: .

runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MCPSNAP_ACTION_COMMAND: ${{ inputs.command }}
        MCPSNAP_ACTION_ARGS: ${{ inputs.args }}
        MCPSNAP_ACTION_BASE: ${{ inputs.base }}
        MCPSNAP_ACTION_FAIL_ON: ${{ inputs.fail-on }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action"

branding:
  icon: check-square
  color: blue
