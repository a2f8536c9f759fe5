#include "compiler/glsl/repairs.hpp"

#include <spirv.hpp>

namespace shaderc_cook {

Words with_task_payload_sent(const Words& module) {
    Words repaired(module.begin(), module.begin() + module_header_words);
    std::uint32_t payload = 0;
    for_each_instruction(module, [&](const Instruction& instruction) {
        const auto words = instruction.words;
        if (instruction.opcode == spv::OpVariable && words[3] == spv::StorageClassTaskPayloadWorkgroupEXT)
            payload = words[2];
        if (instruction.opcode == spv::OpEmitMeshTasksEXT && words.size() == 4 && payload != 0) {
            repaired.insert(repaired.end(),
                            {5U << 16 | spv::OpEmitMeshTasksEXT, words[1], words[2], words[3], payload});
        } else {
            repaired.insert(repaired.end(), words.begin(), words.end());
        }
        return true;
    });
    return repaired;
}

}  // namespace shaderc_cook
