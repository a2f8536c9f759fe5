// What changed between two interfaces, in the words of the shader's author.
#pragma once

#include <string>
#include <vector>

#include "shaderc_cook/program.hpp"
#include "shaderc_cook/reflection.hpp"

namespace shaderc_cook {

struct InterfaceDiff {
    std::vector<std::string> changes{};  ///< Such as "Scene.viewProj: offset 0 -> 16". Empty if nothing changed.
    bool layout_changed = false;         ///< Descriptor set or pipeline layouts must be made again.
    bool buffers_changed = false;        ///< The contents of a block moved or were renamed.
};

InterfaceDiff diff(const Reflection& before, const Reflection& after);
InterfaceDiff diff(const Program& before, const Program& after);

/// One sentence on what the changes mean for an engine.
std::string verdict(const InterfaceDiff& difference);

}  // namespace shaderc_cook
