// Merging stages into a program under Vulkan's rules, and supplying what SPIR-V cannot say. See docs/programs.md.
#pragma once

#include <cstdint>
#include <map>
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

/// Changes one binding, chosen by resource or block `name`, or by `set` and `binding`.
struct BindingOverride {
    std::string name{};
    std::optional<std::uint32_t> set{};
    std::optional<std::uint32_t> binding{};
    bool dynamic = false;                  ///< Makes a uniform or storage buffer take a dynamic offset.
    std::optional<std::uint32_t> count{};  ///< The capacity of an array; no less than any stage declares.
    std::vector<BindingFlag> flags{};
    std::vector<Stage> stages{};  ///< Besides those that declare it.
    std::vector<std::string> immutable_samplers{};
    std::vector<DescriptorType> mutable_types{};  ///< Makes it mutable. They must serve all that the stages declare.
};

template <>
inline constexpr auto fields<BindingOverride> = field_list(
    field("name", &BindingOverride::name).sparse(), field("set", &BindingOverride::set).sparse(),
    field("binding", &BindingOverride::binding).sparse(), field("dynamic", &BindingOverride::dynamic).sparse(),
    field("count", &BindingOverride::count).sparse(), unordered("flags", &BindingOverride::flags).sparse(),
    unordered("stages", &BindingOverride::stages).added(),
    field("immutableSamplers", &BindingOverride::immutable_samplers).added(),
    unordered("mutable", &BindingOverride::mutable_types).added());

struct LinkOptions {
    /// Whether an output vector may be wider than the input it feeds: Vulkan 1.3, or the maintenance4 feature.
    bool wider_outputs = false;
    /// Those that you will give to `with_overrides`. A binding that one makes mutable may have several types.
    std::span<const BindingOverride> overrides{};
};

struct LinkReport {
    std::optional<Program> program{};       ///< Absent if there is an error.
    std::vector<Diagnostic> diagnostics{};  ///< Errors for what is certainly wrong, and warnings for what may be.
};

/// Ray tracing stages keep their order, which a shader binding table counts on. For others it does not matter.
LinkReport link_with_warnings(std::span<const LinkInput> stages, LinkOptions options = {});

/// As above, with the errors alone.
Result<Program, std::vector<Diagnostic>> link(std::span<const LinkInput> stages, LinkOptions options = {});

bool applies_to(const BindingOverride& change, const Program& program);

/// Fails if an override matches no binding or asks for a layout that Vulkan forbids.
Result<Program> with_overrides(Program program, std::span<const BindingOverride> overrides);

/// Changes a whole set.
struct SetOverride {
    std::uint32_t set = 0;
    std::vector<SetFlag> flags{};
    std::string external{};  ///< As `SetLayout::external`.
    /// The engine's own description. It takes the place of the stages' bindings, and must serve each of them.
    std::optional<std::vector<Binding>> bindings{};
};

/// Adds the set if the program has none. Fails for a description that does not serve the stages, and for a layout
/// that Vulkan forbids.
Result<Program> with_set(Program program, const SetOverride& change);

/// Gives a ray tracing program its shader groups. Each lists positions in `program.modules`: one raygen, miss or
/// callable stage, or else at most one hit stage of each kind.
Result<Program> with_groups(Program program, std::span<const std::vector<std::uint32_t>> groups);

/// One layout for a set of several programs, which may each know it by another number. `add` every program, then
/// `apply` to each. Push constants stay as they are.
class SharedSet {
public:
    /// Fails if a binding conflicts with an earlier program's. `label` names this program in such errors.
    Result<void> add(const Program& program, std::uint32_t set, const std::string& label);

    [[nodiscard]] Result<Program> apply(Program program, std::uint32_t set) const;

    /// The union so far.
    [[nodiscard]] const SetLayout& layout() const { return layout_; }

private:
    struct BindingNotes {
        std::string origin{};       ///< Who declared it first.
        std::uint32_t largest = 0;  ///< Of the counts so far.
        bool has_capacity = false;  ///< Some program gave its runtime-sized array a count, which then serves all.
    };

    SetLayout layout_;
    std::vector<BindingNotes> notes_;  ///< By binding.
};

/// Empty on success.
using MaybeError = std::optional<Diagnostic>;

/// As SharedSet, for sets that stay bound across pipeline changes. Vulkan also requires equal push constant ranges for
/// that, so all the programs get one range that covers every stage and byte that any of them uses.
class SharedSets {
public:
    /// Fails if the program declares a binding in one of `sets` with another type than an earlier program did.
    MaybeError add(const Program& program, std::span<const std::uint32_t> sets, const std::string& label);

    [[nodiscard]] Result<Program> apply(Program program, std::span<const std::uint32_t> sets) const;

private:
    std::map<std::uint32_t, SharedSet> sets_;
    std::optional<PushConstantRange> push_constants_;
};

}  // namespace shaderc_cook
