name: Release

on:
  push:
    tags: ["v*"]
  # A trial run, which builds and checks every zip and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

env:
  # A zip needs a glibc as new as its builder's. This image has 2.28, and a Python with the shared library that
  # PyInstaller needs, which the manylinux images lack.
  LINUX_BUILDER: almalinux:8
  GLIBC_FLOOR: "2.28"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          # The checks install from this clone's git URL.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_wrapper: false
      - name: Check that the tag is the package's version
        if: github.event_name == 'push'
        run: test "$GITHUB_REF_NAME" = "v$(PYTHONPATH=src python -c 'import nubes; print(nubes.__version__)')"
      - name: Build in an old container
        if: runner.os == 'Linux'
        run: |
          docker run --rm --volume "$PWD:/source" --workdir /source "$LINUX_BUILDER" sh -ec '
            dnf install --assumeyes --quiet binutils make python3.12 python3.12-pip
            make dist PYTHON=python3.12
          '
          sudo chown -R "$(id -u):$(id -g)" .
      - name: Build
        if: runner.os == 'macOS'
        run: make dist
      - run: make dist-check
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.os }}
          path: |
            dist/*.zip
            dist/*.whl
            dist/*.tar.gz
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: built
      - name: Join the platforms
        run: |
          mkdir dist
          cp built/*/*.zip built/dist-ubuntu-24.04/*.whl built/dist-ubuntu-24.04/*.tar.gz dist
      - name: Sign
        env:
          GPG_PRIVATE_KEY: ${{ secrets.GPG_PRIVATE_KEY }}
          GPG_PASSPHRASE: ${{ secrets.GPG_PASSPHRASE }}
        run: |
          if [ -z "$GPG_PRIVATE_KEY" ]; then
            echo "::error::Set the secret GPG_PRIVATE_KEY, as docs/internals/releasing.md says, and run this job again."
            exit 1
          fi
          printenv GPG_PRIVATE_KEY | gpg --batch --import
          make sign GPG_FINGERPRINT="$(gpg --list-secret-keys --with-colons | awk -F: '$1 == "fpr" { print $10; exit }')"
      # gh keeps the release a draft until every file is up, so the registries never see a part of it.
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: >-
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          dist/terraform-provider-nubes_* dist/*.whl dist/*.tar.gz dist/mirror/terraform.local/nubes/nubes/*.json
