name: Release

on:
  push:
    tags: ["v[0-9]+.*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  release:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - name: The tag is the package's version
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: taiki-e/create-gh-release-action@v1
        with:
          token: ${{ secrets.GITHUB_TOKEN }}

  programs:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        include:
          # The same build that .ci/windows tests. It needs no library but Windows' own.
          - { name: windows, target: x86_64-pc-windows-gnu, os: windows-latest }
          - { name: macos, target: universal-apple-darwin, os: macos-latest }
          # An older system, so that the program also runs where the C library is older.
          - { name: linux, target: x86_64-unknown-linux-gnu, os: ubuntu-22.04 }
    runs-on: ${{ matrix.os }}
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v4
        with:
          name: notices
      - uses: taiki-e/upload-rust-binary-action@v1
        with:
          bin: turnsheet
          target: ${{ matrix.target }}
          archive: turnsheet-$tag-${{ matrix.name }}
          include: README.md,docs,LICENSE-APACHE,LICENSE-MIT,THIRD-PARTY-NOTICES.txt
          leading-dir: true
          checksum: sha256
          locked: true
          token: ${{ secrets.GITHUB_TOKEN }}
