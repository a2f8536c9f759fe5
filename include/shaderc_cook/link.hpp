// Merging stages into a program under Vulkan's rules, and supplying what SPIR-V cannot say. See docs/programs.md.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "shaderc_cook/program.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

/// A program has a layout for every set up to its highest, so set numbers are bounded. Drivers offer 4 to 32.
inline constexpr std::uint32_t max_descriptor_sets = 256;

struct LinkInput {
    const Reflection* reflection = nullptr;
    std::string file{};            ///< Stored in the program.
    std::string label{};           ///< Names the stage in errors.
    const Usage* usage = nullptr;  ///< From the same sidecar. Without it, primitives and built-ins go unchecked.
};

struct LinkOptions {
    /// Whether an output vector may be wider than the input it feeds: Vulkan 1.3, or the maintenance4 feature.
    bool wider_outputs = false;
};

struct LinkReport {
    std::optional<Program> program{};       ///< Absent if there is an error.
    std::vector<Diagnostic> diagnostics{};  ///< Errors for what is certainly wrong, and warnings for what may be.
};

/// Ray tracing stages keep their order, which a shader binding table counts on. For others it does not matter.
LinkReport link_with_warnings(std::span<const LinkInput> stages, LinkOptions options = {});

/// As above, with the errors alone.
Result<Program, std::vector<Diagnostic>> link(std::span<const LinkInput> stages, LinkOptions options = {});

/// Changes one binding, chosen by resource or block `name`, or by `set` and `binding`.
struct BindingOverride {
    std::string name{};
    std::optional<std::uint32_t> set{};
    std::optional<std::uint32_t> binding{};
    bool dynamic = false;                  ///< Makes a uniform or storage buffer take a dynamic offset.
    std::optional<std::uint32_t> count{};  ///< The capacity of an array; no less than any stage declares.
    std::vector<BindingFlag> flags{};
};

template <>
inline constexpr auto fields<BindingOverride> = field_list(field("name", &BindingOverride::name).sparse(),
                                                           field("set", &BindingOverride::set).sparse(),
                                                           field("binding", &BindingOverride::binding).sparse(),
                                                           field("dynamic", &BindingOverride::dynamic).sparse(),
                                                           field("count", &BindingOverride::count).sparse(),
                                                           unordered("flags", &BindingOverride::flags).sparse());

bool applies_to(const BindingOverride& change, const Program& program);

/// Fails if an override matches no binding or asks for a layout that Vulkan forbids.
Result<Program> with_overrides(Program program, std::span<const BindingOverride> overrides);

/// Empty on success.
using MaybeError = std::optional<Diagnostic>;

/// Gives several programs the same layout for some sets, so that those stay bound across pipeline changes.
/// `add` every program, then `apply` to each. Vulkan also requires equal push constant ranges for that, so all the
/// programs get one range that covers every stage and byte that any of them uses.
class SharedSets {
public:
    /// Fails if the program declares a binding in one of `sets` with another type than an earlier program did.
    MaybeError add(const Program& program, std::span<const std::uint32_t> sets, const std::string& label);

    [[nodiscard]] Result<Program> apply(Program program, std::span<const std::uint32_t> sets) const;

private:
    struct SharedBinding {
        std::uint32_t set = 0;
        Binding binding{};
        std::string origin{};
    };

    std::vector<SharedBinding> bindings_;
    std::optional<PushConstantRange> push_constants_;
};

}  // namespace shaderc_cook
