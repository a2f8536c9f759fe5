// Choosing one `sizeof` for a struct that lies in several places. GLSL's layouts differ in the padding after a struct's
// last member, and that alone must not make two C++ types.
#pragma once

#include <limits>
#include <map>
#include <set>

#include "shaderc_cook/reflection.hpp"
#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {

enum class BlockKind : std::uint8_t {
    uniform,
    storage,
    push_constants,  ///< `sizeof` is where the block's range ends, on a multiple of 4.
    shader_record,   ///< `sizeof` is where the block ends.
};

/// What one place asks of a struct's size.
struct SizeNeed {
    /// The strongest first.
    enum Kind : std::uint8_t {
        exact,    ///< The engine itself steps or copies by `sizeof`: a pointee, a runtime array's element, push
                  ///< constants.
        element,  ///< Of a fixed array, whose stride it must fill.
        lone,     ///< Any that fits will do.
        whole_block,
    };

    Kind kind = whole_block;
    std::uint32_t size = 0;  ///< What it would take by itself. 0 is the smallest that holds the members.
    std::uint32_t room = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t tight_size = 0;  ///< For a lone one that has no room for the common size.
};

SizeNeed need_of_member(const Member& member, std::uint32_t room, BlockKind kind);
SizeNeed need_of_block(const BufferLayout& block, BlockKind kind);

/// Where the members lie, without what only a sidecar cares about.
void hash_layout(StableHasher& hasher, const std::vector<Member>& members);

/// `identity` is a hash of a struct's name and layout.
class StructSizes {
public:
    void add(std::uint64_t identity, const SizeNeed& need);

    /// The smallest among the strongest needs.
    [[nodiscard]] std::uint32_t common_size(std::uint64_t identity) const { return strongest_.at(identity).second; }

    /// The common size if this place can take it.
    [[nodiscard]] std::uint32_t size_for(std::uint64_t identity, const SizeNeed& need) const;

private:
    std::map<std::uint64_t, std::pair<SizeNeed::Kind, std::uint32_t>> strongest_;
};

}  // namespace shaderc_cook
