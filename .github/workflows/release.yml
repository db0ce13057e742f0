# Builds and checks every executable. For a tag vVERSION it then drafts the release; docs/install.md lists its files.
name: release
on:
  push:
    tags: ['v*']
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  linux-and-windows:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: The tag must be the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(scripts/version)"
      - run: scripts/check-platforms
      # An artifact would lose the modes and the times of files.
      - run: |
          tar -czf sources.tar.gz build-platforms/sources
          tar -czf samples.tar.gz build-platforms/samples
      - uses: actions/upload-artifact@v4
        with: {name: sources, path: sources.tar.gz}
      - uses: actions/upload-artifact@v4
        with: {name: samples, path: samples.tar.gz}
      - uses: actions/upload-artifact@v4
        with: {name: dist-linux-and-windows, path: dist}

  macos:
    needs: linux-and-windows
    strategy:
      fail-fast: false
      matrix:
        include:
          - {platform: macos-aarch64, runner: macos-15}
          - {platform: macos-x86_64, runner: macos-15-intel}
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with: {name: sources}
      - run: |
          command -v ninja || brew install ninja
          tar -xzf sources.tar.gz
          scripts/build-release "$PLATFORM"
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.platform }}
          path: dist/jescape-*

  # On the real systems, with no emulator.
  same-results:
    needs: macos
    strategy:
      fail-fast: false
      matrix:
        include:
          - {platform: linux-aarch64, runner: ubuntu-24.04-arm}
          - {platform: windows-x86_64, runner: windows-latest}
          - {platform: macos-aarch64, runner: macos-15}
          - {platform: macos-x86_64, runner: macos-15-intel}
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with: {python-version: '3.12'}
      - uses: actions/download-artifact@v4
        with: {name: samples}
      - uses: actions/download-artifact@v4
        with: {pattern: dist-*, path: dist, merge-multiple: true}
      - run: |
          tar -xzf samples.tar.gz
          chmod +x dist/jescape-*
          python tests/platforms/results.py check build-platforms/samples "$PWD"/dist/jescape-*-"$PLATFORM"*

  container:
    needs: linux-and-windows
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with: {name: samples}
      - uses: actions/download-artifact@v4
        with: {name: dist-linux-and-windows, path: dist}
      - run: |
          tar -xzf samples.tar.gz
          docker build --file packaging/Containerfile --tag jescape dist
          docker run --rm --volume "$PWD/build-platforms/samples:/work:ro" jescape scan shop.jar

  assemble:
    needs: macos
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with: {pattern: dist-*, path: dist, merge-multiple: true}
      - run: apt-get update && apt-get install --yes --no-install-recommends cmake default-jdk-headless
      - uses: gradle/actions/setup-gradle@v4
        with: {gradle-version: 9.3.1, cache-disabled: true}
      - run: |
          version=$(scripts/version)
          chmod +x dist/jescape-*
          scripts/publish-maven dist maven-repository
          tar -czf "dist/jescape-$version-maven-repository.tar.gz" maven-repository
          packaging/release/write-formula dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/v$version" >dist/jescape.rb
          packaging/release/write-checksums dist
      - uses: actions/upload-artifact@v4
        with: {name: release, path: dist}

  draft:
    needs: [assemble, same-results, container]
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: {name: release}
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum --check SHA256SUMS
          gh release create "$GITHUB_REF_NAME" ./* --repo "$GITHUB_REPOSITORY" --draft --verify-tag \
            --title "jescape ${GITHUB_REF_NAME#v}" --notes "CHANGELOG.md lists the changes."
