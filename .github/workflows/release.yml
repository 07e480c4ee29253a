name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  PYTHON_VERSION: "3.11"
  # What the smoke test drives the window with, and what Qt links to.
  DEBIAN_PACKAGES: >-
    xvfb xdotool fonts-dejavu-core libegl1 libgl1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0
    libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libxcb-xkb1

jobs:
  packages:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ env.PYTHON_VERSION }}
      - run: sudo apt-get update && xargs sudo apt-get install -y <<<"$DEBIAN_PACKAGES"
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 # The check takes the network away with unshare.
      - run: python packaging/check_packages.py
      - run: pipx run build
      - uses: actions/upload-artifact@v4
        with:
          name: release-packages
          path: dist/*

  small-model:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ env.PYTHON_VERSION }}
      - run: pip install ".[dev,train]"
      - run: python -c "import shutil, small_model; shutil.copy(small_model.gguf(), '../../small.gguf')"
        working-directory: tests/backends
      - uses: actions/upload-artifact@v4
        with:
          name: small-model
          path: small.gguf
          retention-days: 1

  bundle:
    needs: small-model
    strategy:
      fail-fast: false
      matrix:
        include:
          # A bundle runs on systems at least as new as the one that built it. This container has glibc 2.35.
          - { os: ubuntu-24.04, image: "ubuntu:22.04" }
          - { os: windows-latest }
          - { os: macos-15 }
    runs-on: ${{ matrix.os }}
    container:
      image: ${{ matrix.image }}
      options: --cap-add=SYS_ADMIN # For unshare.
    steps:
      - if: runner.os == 'Linux'
        env:
          DEBIAN_FRONTEND: noninteractive
        run: |
          apt-get update
          xargs apt-get install -y build-essential ca-certificates git libdbus-1-3 libglib2.0-0 libsqlite3-0 xauth \
            <<<"$DEBIAN_PACKAGES"
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ env.PYTHON_VERSION }}
      - uses: actions/download-artifact@v4
        with:
          name: small-model
      - run: python packaging/build_bundle.py build && mkdir dist

      - name: Pack and test for Linux
        if: runner.os == 'Linux'
        run: |
          tar -czf dist/Telltale-linux-x86_64.tar.gz -C build Telltale
          tar -xzf dist/Telltale-linux-x86_64.tar.gz -C "$RUNNER_TEMP"
          unshare -n xvfb-run -a python packaging/smoke_test.py "$RUNNER_TEMP/Telltale/telltale" --gguf small.gguf

      - name: Pack, install and test for Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          choco install innosetup --no-progress --yes
          $version = build\Telltale\telltale.exe --version
          & "${env:ProgramFiles(x86)}\Inno Setup 6\ISCC.exe" "/DBundle=$pwd\build\Telltale" "/DVersion=$version" "/O$pwd\dist" packaging\windows\telltale.iss
          Start-Process dist\Telltale-windows-setup.exe -Wait -ArgumentList /VERYSILENT, /SUPPRESSMSGBOXES, "/DIR=$env:RUNNER_TEMP\Telltale"
          python packaging\smoke_test.py "$env:RUNNER_TEMP\Telltale\telltale.exe"
          python packaging\smoke_test.py "$env:RUNNER_TEMP\Telltale\telltale-window.exe" --gguf small.gguf

      - name: Pack, mount and test for macOS
        if: runner.os == 'macOS'
        run: |
          mkdir image && mv build/Telltale.app image && ln -s /Applications image/Applications
          hdiutil create -volname Telltale -srcfolder image -format UDZO dist/Telltale-macos-arm64.dmg
          hdiutil attach dist/Telltale-macos-arm64.dmg
          python packaging/smoke_test.py /Volumes/Telltale/Telltale.app/Contents/MacOS/telltale
          python packaging/smoke_test.py /Volumes/Telltale/Telltale.app/Contents/MacOS/telltale-window --gguf small.gguf

      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ runner.os }}
          path: dist/*

  draft:
    if: github.ref_type == 'tag'
    needs: [packages, bundle]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: release-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
