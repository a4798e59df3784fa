# A tag such as v1.2.3 makes a draft release with the archives and wheels. Nothing goes to a registry.
name: Release
on:
  push:
    tags: ['v[0-9]*']
  workflow_dispatch:
permissions:
  contents: read
jobs:
  ci:
    uses: ./.github/workflows/ci.yml
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # Its C library, glibc 2.36, is older than the runner's, so the program runs on more systems.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - name: Build and check the wheel
        run: |
          apt-get update && apt-get install -y python3-venv
          python3 -m venv target/python
          target/python/bin/pip install maturin==1.17.3
          target/python/bin/maturin build --locked --out target/files
          .ci/check-wheel target/files/*.whl
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$(target/dist/assay --version)" = "assay ${GITHUB_REF_NAME#v}"
      - run: cargo xtask dist --assay target/dist/assay --output target/files
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: target/files
          if-no-files-found: error
  draft:
    if: github.ref_type == 'tag'
    needs: [ci, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with: { pattern: ubuntu-*, path: files, merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes 'See CHANGELOG.md.' files/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
