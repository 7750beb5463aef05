# A tag such as v1.2.3 or v1.2.3-rc.1 is published on GitHub, npm and PyPI.
# docs/development.md says what the registries need first.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

env:
  GO_VERSION: 1.26.8

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version: ${{ env.GO_VERSION }}
          cache: false
      - run: go test ./...

  publish:
    needs: test
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write # for the release on GitHub
      id-token: write # for trusted publishing on npm and PyPI
    env:
      PRERELEASE: ${{ contains(github.ref_name, '-') }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version: ${{ env.GO_VERSION }}
          cache: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 26.10.0
          package-manager-cache: false
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          version: 0.12.21
          enable-cache: false
      - run: packaging/build dist
      - name: Check that the packages have the version of the tag
        run: test -f "dist/mcpsnap-${GITHUB_REF_NAME#v}.tgz"
      - name: Publish on GitHub
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes --prerelease="$PRERELEASE"
      - name: Publish on npm, the binaries before the launcher that needs them
        env:
          DIST_TAG: ${{ env.PRERELEASE == 'true' && 'next' || 'latest' }}
        run: |
          for tarball in ./dist/mcpsnap-[a-z]*.tgz ./dist/mcpsnap-[0-9]*.tgz; do
            npm publish "$tarball" --access public --tag "$DIST_TAG"
          done
      - name: Publish on PyPI
        run: uv publish --trusted-publishing always dist/*.whl
