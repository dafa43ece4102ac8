# Pushing the tag vVERSION builds the program for each system, and drafts a release with its packages.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      matrix:
        include:
          - {os: ubuntu-24.04, target: x86_64-unknown-linux-gnu}
          # The wheel's name says which C library this one has.
          - {os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu}
          - {os: macos-15-intel, target: x86_64-apple-darwin}
          - {os: macos-15, target: aarch64-apple-darwin}
          - {os: windows-2025, target: x86_64-pc-windows-msvc}
    runs-on: ${{ matrix.os }}
    env:
      RUSTUP_TOOLCHAIN: "1.95.0"
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/setup-python@v6
        with: {python-version: "3.13"}
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component llvm-tools
      - run: cargo xtask dist
      - name: The tag is the version
        run: test "$(target/dist/render --version)" = "render ${GITHUB_REF_NAME#v}"
      - run: |
          python packaging/pack.py target/dist/render* "$TARGET" target/packages
          mv target/packages/SHA256SUMS "target/packages/$TARGET.sums"
      - uses: actions/upload-artifact@v4
        with: {name: "${{ matrix.target }}", path: target/packages}
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with: {merge-multiple: true}
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cat ./*.sums >SHA256SUMS
          rm ./*.sums
          sha256sum --check SHA256SUMS
          gh release create "$GITHUB_REF_NAME" ./* --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
