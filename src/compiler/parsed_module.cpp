#include "compiler/parsed_module.hpp"

#include "runtime/text.hpp"

namespace shaderc_cook {
namespace {

/// SPIRV-Cross compares structs that share a name, and recurses for ever if they point to themselves. It also keeps a
/// large record for every named local. So it is not shown the names.
Words without_names(const Words& module) {
    Words kept(module.begin(), module.begin() + module_header_words);
    kept.reserve(module.size());
    for_each_instruction(module, [&](const Instruction& instruction) {
        if (instruction.opcode != spv::OpName)
            kept.insert(kept.end(), instruction.words.begin(), instruction.words.end());
        return true;
    });
    return kept;
}

}  // namespace

ParsedModule::ParsedModule(const Words& module) : Compiler(without_names(module)) {
    for_each_instruction(module, [&](const Instruction& instruction) {
        if (instruction.opcode == spv::OpName && instruction.words.size() > 2)
            names_[instruction.words[1]] = instruction.string_at(2);
        return instruction.opcode != spv::OpFunction;
    });
}

std::string ParsedModule::name_of_id(SpirvId id) const {
    const auto found = names_.find(id);
    return found == names_.end() ? "" : checked_name(found->second);
}

std::string ParsedModule::checked_name(std::string_view name) {
    if (!is_utf8(name)) throw ModuleError("the module holds a name that is not UTF-8");
    return std::string(name);
}

}  // namespace shaderc_cook
