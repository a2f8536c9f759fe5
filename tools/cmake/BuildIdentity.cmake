# Script: writes OUTPUT, a C++ file that holds VERSION and a digest of the contents of SOURCES.
set(digests "")
foreach(source IN LISTS SOURCES)
  file(SHA256 "${source}" digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING ${digest} 0 12 digest)
file(WRITE "${OUTPUT}" "#include \"compiler/toolchain.hpp\"

std::string_view shaderc_cook::tool_version() { return \"${VERSION} (${digest})\"; }
")
