#include "shaderc_cook/diff.hpp"

#include "runtime/field_diff.hpp"

namespace shaderc_cook {
namespace {

std::vector<BufferLayout> sorted_blocks(std::vector<BufferLayout> blocks) {
    std::sort(blocks.begin(), blocks.end(), CanonicalOrder{});
    return blocks;
}

std::vector<BufferLayout> blocks_of(const Reflection& stage) {
    std::vector<BufferLayout> blocks = stage.pointees;
    for (const Resource& resource : stage.resources) {
        if (resource.buffer) blocks.push_back(*resource.buffer);
    }
    for (const InlineBlock& block : stage.push_constants) blocks.push_back(block.buffer);
    for (const InlineBlock& block : stage.shader_records) blocks.push_back(block.buffer);
    return sorted_blocks(std::move(blocks));
}

std::vector<BufferLayout> blocks_of(const Program& program) {
    std::vector<BufferLayout> blocks;
    for (const auto& [resource, stages] : program.resources) {
        if (resource.buffer) blocks.push_back(*resource.buffer);
    }
    for (const auto& [block, stages] : program.push_constants) blocks.push_back(block.buffer);
    return sorted_blocks(std::move(blocks));
}

}  // namespace

InterfaceDiff diff(const Reflection& before, const Reflection& after) {
    return {FieldDiff::between(before, after), layout_hash(before) != layout_hash(after),
            blocks_of(before) != blocks_of(after)};
}

InterfaceDiff diff(const Program& before, const Program& after) {
    return {FieldDiff::between(before, after), stable_hash(before.layout) != stable_hash(after.layout),
            blocks_of(before) != blocks_of(after)};
}

std::string verdict(const InterfaceDiff& difference) {
    if (difference.changes.empty()) return "the interface is the same";
    if (difference.layout_changed) return "the descriptor or push constant layout changed";
    return difference.buffers_changed ? "buffer contents changed; the descriptor layout is the same"
                                      : "the descriptor layout and buffer contents are the same";
}

}  // namespace shaderc_cook
