#include "compiler/toolchain.hpp"

#include <glslang/Public/ShaderLang.h>
#include <spirv-tools/libspirv.h>
#include <spirv_cross_c.h>

#include "runtime/strings.hpp"

namespace shaderc_cook {

std::string glslang_version() {
    const glslang::Version version = glslang::GetVersion();
    return concat(version.major, '.', version.minor, '.', version.patch, version.flavor);
}

std::string toolchain_versions() {
    return concat("shaderc-cook ", tool_version(), "\nglslang ", glslang_version(), '\n', "SPIRV-Tools ",
                  spvSoftwareVersionString(), "\nSPIRV-Cross (C API ", SPVC_C_API_VERSION_MAJOR, '.',
                  SPVC_C_API_VERSION_MINOR, '.', SPVC_C_API_VERSION_PATCH, ")\n");
}

}  // namespace shaderc_cook
