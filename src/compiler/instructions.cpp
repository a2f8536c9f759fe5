#include "compiler/instructions.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include <spirv.hpp>

namespace shaderc_cook {

std::string_view Instruction::string_at(std::size_t index) const {
    if (index >= words.size()) return {};
    const std::string_view bytes(reinterpret_cast<const char*>(&words[index]), words.subspan(index).size_bytes());
    return bytes.substr(0, bytes.find('\0'));
}

Words host_words(std::string_view bytes) {
    const bool is_swapped = bytes.starts_with("\x07\x23\x02\x03");
    if (!is_swapped && !bytes.starts_with("\x03\x02\x23\x07")) {
        throw ModuleError(bytes.empty() ? "the file is empty" : "not a SPIR-V module: the magic number is missing");
    }
    if (bytes.size() % 4 != 0) throw ModuleError("the module is truncated: its size is not a multiple of 4 bytes");
    Words module(bytes.size() / 4);
    std::memcpy(module.data(), bytes.data(), bytes.size());
    if (is_swapped) {
        for (std::uint32_t& word : module) word = word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
    }

    return module;
}

Words words_of(std::string_view bytes) {
    Words module = host_words(bytes);
    std::set<std::uint32_t> needed;
    std::set<std::uint32_t> defined;
    bool is_in_function = false;
    for_each_instruction(module, [&](const Instruction& instruction) {
        const auto words = instruction.words;
        if (instruction.opcode == spv::OpEntryPoint && words.size() > 2) needed.insert(words[2]);
        if (instruction.opcode == spv::OpFunctionCall && words.size() > 3) needed.insert(words[3]);
        if (instruction.opcode == spv::OpFunction && words.size() > 2) is_in_function = defined.insert(words[2]).second;
        if (instruction.opcode == spv::OpFunctionEnd) is_in_function = false;
        return true;
    });
    if (is_in_function || defined.empty() ||
        !std::includes(defined.begin(), defined.end(), needed.begin(), needed.end())) {
        throw ModuleError("the module is truncated: a function is missing or unfinished");
    }
    return module;
}

}  // namespace shaderc_cook
