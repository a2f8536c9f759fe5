# Script: writes OUTPUT, a C++ file that holds VERSION and a digest of the source code below TOP.
file(GLOB_RECURSE sources RELATIVE "${TOP}" "${TOP}/include/*.hpp" "${TOP}/src/*.?pp")
list(SORT sources)
set(digests "")
foreach(source IN LISTS sources)
  file(READ "${TOP}/${source}" text)
  string(REPLACE "\r" "" text "${text}")  # A checkout with CRLF line ends is the same build.
  string(SHA256 digest "${text}")
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING ${digest} 0 12 digest)
file(WRITE "${OUTPUT}" "#include \"compiler/toolchain.hpp\"

std::string_view shaderc_cook::tool_version() { return \"${VERSION} (${digest})\"; }
")
