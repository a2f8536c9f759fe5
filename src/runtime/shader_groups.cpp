#include "runtime/diagnostics.hpp"
#include "shaderc_cook/link.hpp"

namespace shaderc_cook {
namespace {

std::optional<std::uint32_t>& place_for(Stage stage, ShaderGroup& group) {
    if (stage == Stage::closest_hit) return group.closest_hit;
    if (stage == Stage::any_hit) return group.any_hit;
    return stage == Stage::intersection ? group.intersection : group.general;
}

Result<ShaderGroup> group_of(const std::vector<std::uint32_t>& members, const Program& program) {
    ShaderGroup group;
    for (const std::uint32_t member : members) {
        if (member >= program.modules.size()) return fault("the program has no module ", member);
        const Stage stage = program.modules[member].stage;
        if (stage < Stage::raygen) return fault("a ", stage, " stage is not a ray tracing stage");
        if (std::exchange(place_for(stage, group), member) || (group.general && members.size() > 1))
            return fault(
                "a group is one raygen, miss or callable stage, or at most one hit stage of each kind, so the ", stage,
                " stage ", program.modules[member].file, " does not fit");
    }
    if (!group.general) group.type = group.intersection ? GroupType::procedural_hit : GroupType::triangles_hit;
    return group;
}

}  // namespace

Result<Program> with_groups(Program program, std::span<const std::vector<std::uint32_t>> groups) {
    program.groups.clear();
    for (const std::vector<std::uint32_t>& members : groups) {
        const auto group = group_of(members, program);
        if (!group) return fault("group ", program.groups.size(), ": ", group.error().message);
        program.groups.push_back(*group);
    }
    return rehashed(std::move(program));
}

}  // namespace shaderc_cook
