#include <spirv_cross.hpp>

#include "compiler/instructions.hpp"
#include "platform/files.hpp"
#include "rows.hpp"
#include "runtime/strings.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook::benchmark {
namespace {

/// The least that an engine asks of SPIRV-Cross: the bindings, and the offsets in each uniform block.
std::size_t reflect_with_spirv_cross(const Words& module) {
    const spirv_cross::Compiler compiler(module.data(), module.size());
    std::size_t sum = 1;
    for (const spirv_cross::Resource& block : compiler.get_shader_resources().uniform_buffers) {
        const spirv_cross::SPIRType& type = compiler.get_type(block.base_type_id);
        sum += compiler.get_decoration(block.id, spv::DecorationBinding) + compiler.get_declared_struct_size(type);
        for (std::uint32_t i = 0; i < type.member_types.size(); ++i) sum += compiler.type_struct_member_offset(type, i);
    }
    return sum;
}

}  // namespace

Rows library_rows(const TreeBuilds& builds, unsigned rounds) {
    std::vector<std::pair<Words, std::string>> stages;
    for (const std::string& stage : builds.stages()) {
        const std::string module = builds.scratch() / "ours" / (stage + ".spv");
        stages.emplace_back(words_of(read_file(module)->bytes), read_file(concat(module, sidecar_suffix))->bytes);
    }
    const auto load = [&] {
        for (const auto& [module, json] : stages) {
            if (!parse_sidecar(json, std::as_bytes(std::span(module))))
                throw std::runtime_error("a sidecar does not verify");
        }
    };
    const auto reflect = [&] {
        for (const auto& [module, json] : stages) reflect_with_spirv_cross(module);
    };
    Rows rows = race("load and verify one sidecar, from memory",
                     {{"shaderc_cook::runtime", {}, load, {}}, {"SPIRV-Cross", {}, reflect, {}}}, 10 * rounds);
    for (Measurement& row : rows) row.median_ms /= static_cast<double>(stages.size());
    return rows;
}

}  // namespace shaderc_cook::benchmark
