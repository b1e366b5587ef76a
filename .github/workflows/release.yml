name: Release

# A tag gets a draft release with the archive and the wheel of each platform. A run by hand only builds them.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Check that the tag is the package's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm ci
      - run: npm run standalone -- release
      - name: Try the archive and the wheel outside the checkout
        run: |
          release="$PWD/release"
          cd "$(mktemp -d)"
          tar -xzf "$release"/*.tar.gz
          concordat/bin/concordat init demo
          concordat/bin/concordat run demo --impl demo/reference.mjs
          python -m pip install "$release"/*.whl
          concordat run demo --impl demo/reference.mjs
      - uses: actions/upload-artifact@v7
        with:
          name: release-${{ matrix.os }}
          path: release/
          overwrite: true

  draft:
    needs: build
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: release-*
          path: release
          merge-multiple: true
      - working-directory: release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum concordat-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." concordat-* SHA256SUMS
