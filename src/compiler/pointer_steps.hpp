// How far a buffer reference steps in GLSL. glslang gives its pointer types no ArrayStride: it turns `p[i]` into
// integer arithmetic, and the stride appears only as a constant there, or not at all when `i` is a constant too.
#pragma once

#include <map>
#include <set>

#include "compiler/instructions.hpp"

namespace shaderc_cook {

class PointerSteps {
public:
    /// Reads the arithmetic of a module from glslang, in the functions whose names start with `functions`.
    explicit PointerSteps(const Words& module, std::string_view functions = {});

    /// The pointees whose addresses the code moves. It may do so by hand, or by a constant number of steps.
    [[nodiscard]] std::set<std::string> moved() const;

    /// Takes their true strides from a module that does nothing but step through them.
    void confirm_by(const PointerSteps& probe);

    /// 0 if the code does not step through it, or does not show by how much.
    [[nodiscard]] std::uint32_t stride_of(std::uint32_t pointee, const std::string& name) const;

    /// Equal only where `stride_of` always is.
    [[nodiscard]] std::string as_bytes() const;

private:
    struct Steps {
        std::set<std::uint64_t> factors;  ///< What an index is multiplied by, or a distance divided by.
        std::set<std::uint64_t> fixed;    ///< Constant distances.
    };

    /// By the pointee's name, or by its id in a module without names.
    std::map<std::string, Steps> steps_;
};

}  // namespace shaderc_cook
