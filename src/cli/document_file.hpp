#pragma once

#include <variant>

#include "cli/commands.hpp"
#include "runtime/document.hpp"
#include "shaderc_cook/program.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

using SidecarOrProgram = std::variant<Sidecar, Program>;

/// Goes by the contents, since users name these files as they like. A module stands for its sidecar.
inline Result<SidecarOrProgram> load_sidecar_or_program(const std::string& path) {
    const std::string file = ends_with_any_case(path, ".spv") ? sidecar_path_for(path) : path;
    const auto json = read_document(file);
    const auto document = json ? open_document(*json, file) : json.error();
    if (!document) return document.error().diagnostic;
    const auto either = [](auto loaded) -> Result<SidecarOrProgram> {
        if (!loaded) return loaded.error().diagnostic;
        return SidecarOrProgram(std::move(*loaded));
    };
    return document->root().find("setLayouts") != nullptr ? either(parse_program(*json, file))
                                                          : either(parse_sidecar(*json, file));
}

}  // namespace shaderc_cook
