# For a tag such as 4.0.0: builds and tests every package, and attaches them to the release.
# This workflow has not been run.
name: Release

on:
  push:
    tags: ['[0-9]+.[0-9]+.[0-9]+']

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    container: {image: 'debian:12', options: --privileged}
    steps:
      - run: apt-get update && apt-get install --yes git ca-certificates
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - name: The tag is the version
        run: grep --fixed-strings "PHP_DRUCRON_VERSION \"$GITHUB_REF_NAME\"" php_drucron.h
      - run: .ci/run
        env: {ALL_CASES: 1}
      - run: tools/test upgrade

  # PHP 8.2, 8.3 and 8.4. Their headers go on to the self-contained extensions.
  debian:
    strategy:
      matrix:
        image: ['debian:12', 'ubuntu:24.04', 'debian:13']
        machine: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.machine }}
    container: ${{ matrix.image }}
    env: {DEBIAN_FRONTEND: noninteractive}
    steps:
      - run: apt-get update && apt-get install --yes git ca-certificates php-cli
      - uses: actions/checkout@v4
      - run: tools/package /tmp/packages
      - name: Test the package's own file
        run: |
          dpkg-deb --extract /tmp/packages/*.deb /tmp/unpacked
          DRUCRON_EXTENSION=$(find /tmp/unpacked -name drucron.so) tools/test phpt
      - uses: actions/upload-artifact@v4
        with: {name: 'release-deb-${{ strategy.job-index }}', path: /tmp/packages/*.deb}
      - if: matrix.machine == 'ubuntu-24.04'
        uses: actions/upload-artifact@v4
        with: {name: 'headers-${{ strategy.job-index }}', path: /usr/include/php}

  prebuilt:
    needs: debian
    runs-on: ubuntu-24.04
    container: {image: 'ubuntu:24.04', options: --privileged}
    env: {DEBIAN_FRONTEND: noninteractive}
    defaults: {run: {shell: bash}}
    steps:
      - run: apt-get update && apt-get install --yes git ca-certificates php-cli unzip bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with: {micromamba-binary-path: /usr/local/bin/micromamba, init-shell: none}
      - uses: actions/download-artifact@v4
        with: {pattern: 'headers-*', path: /tmp/headers, merge-multiple: true}
      - name: Add the headers of PHP 8.5
        run: |
          micromamba create --yes --prefix /tmp/php-8.5 --override-channels --channel conda-forge php=8.5
          echo "PHP_HEADERS=$(printf '%s:' /tmp/headers/*)/tmp/php-8.5/include/php" >>"$GITHUB_ENV"
      # On this system, the phpt tests run with the file for PHP 8.3.
      - run: tools/test prebuilt
      - run: tools/package /tmp/packages --prebuilt
      - name: Each PHP has a file for each of the four targets
        run: |
          mv /tmp/packages/pie/* /tmp/packages/
          for php in 8.2 8.3 8.4 8.5; do
            test "$(find /tmp/packages -name "php_drucron-*_php$php-*.zip" | wc -l)" = 4
          done
      - uses: actions/upload-artifact@v4
        with: {name: release-prebuilt, path: /tmp/packages}

  publish:
    needs: [test, debian, prebuilt]
    runs-on: ubuntu-24.04
    permissions: {contents: write}
    steps:
      - uses: actions/download-artifact@v4
        with: {pattern: 'release-*', path: files, merge-multiple: true}
      - run: gh release create "$GITHUB_REF_NAME" files/* --repo "$GITHUB_REPOSITORY" --verify-tag --notes "See CHANGELOG.md."
        env: {GH_TOKEN: '${{ github.token }}'}
