name: Build and test

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:13
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y ca-certificates curl bzip2
      - uses: mamba-org/setup-micromamba@v2
      - run: tools/install-toolchain
      - run: tools/build
      - run: tools/test

  windows:
    runs-on: windows-latest
    defaults:
      run:
        shell: cmd
    steps:
      - uses: actions/checkout@v4
      - run: pip install "cmake==4.4.*"
      - name: Build and test with MSVC
        run: |
          for /f "usebackq delims=" %%i in (`vswhere -latest -property installationPath`) do call "%%i\VC\Auxiliary\Build\vcvars64.bat"
          set "VCPKG_ROOT=%VCPKG_INSTALLATION_ROOT%"
          cmake --preset msvc && cmake --build --preset msvc && ctest --preset msvc --parallel 4

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          path: build/vcpkg
      - run: brew upgrade cmake
      - run: build/vcpkg/bootstrap-vcpkg.sh -disableMetrics
      - run: cmake --preset macos && cmake --build --preset macos && ctest --preset macos --parallel 3
        env:
          VCPKG_ROOT: ${{ github.workspace }}/build/vcpkg
