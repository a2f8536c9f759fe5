#include "compiler/reflect/thin_functions.hpp"

#include <algorithm>

#include <spirv.hpp>

namespace shaderc_cook {
namespace {

/// SPIRV-Cross's parser builds its graph of blocks from these, and finds no use of a variable in them.
bool is_control_flow(std::uint32_t opcode) {
    return (opcode >= spv::OpPhi && opcode <= spv::OpUnreachable) || opcode == spv::OpEmitMeshTasksEXT;
}

}  // namespace

Words with_thin_functions(const Words& module) {
    constexpr std::uint32_t most_ids = 1U << 22;  // SPIR-V's universal limit.
    Words thin(module.begin(), module.begin() + module_header_words);
    std::vector<bool> is_global(std::min(module[3], most_ids));
    const auto names_global = [&](std::uint32_t word) { return word >= is_global.size() || is_global[word]; };
    bool is_in_body = false;
    for_each_instruction(module, [&](const Instruction& instruction) {
        const auto [opcode, words] = instruction;
        if (!is_in_body) {
            is_in_body = opcode == spv::OpLabel;
            if (opcode == spv::OpVariable && words.size() > 2 && words[2] < is_global.size())
                is_global[words[2]] = true;
        } else if (opcode == spv::OpFunctionEnd) {
            is_in_body = false;
            thin.push_back(1U << 16 | spv::OpReturn);
        } else if (is_control_flow(opcode) ||
                   (opcode != spv::OpFunctionCall && std::none_of(words.begin() + 1, words.end(), names_global))) {
            return true;
        }
        thin.insert(thin.end(), words.begin(), words.end());
        return true;
    });
    return thin;
}

}  // namespace shaderc_cook
