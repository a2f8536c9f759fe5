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
      - run: tools/build
      - run: tools/test

  windows:
    runs-on: windows-latest
    defaults:
      run:
        shell: cmd
    steps:
      - uses: actions/checkout@v4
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
      - run: build/vcpkg/bootstrap-vcpkg.sh -disableMetrics
      - run: cmake --preset macos && cmake --build --preset macos && ctest --preset macos --parallel 3
        env:
          VCPKG_ROOT: ${{ github.workspace }}/build/vcpkg
