#include <spirv_cross.hpp>

#include "compiler/instructions.hpp"
#include "compiler/spirv_tools.hpp"
#include "libshaderc.hpp"
#include "platform/files.hpp"
#include "rows.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/path_strings.hpp"
#include "shaderc_cook/pack.hpp"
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

/// What it takes to learn from SPIRV-Cross the part of a sidecar that every engine needs: which resources are used,
/// and the names, bindings, locations and members of all.
[[maybe_unused]] std::size_t reflect_interface_with_spirv_cross(const Words& module) {
    const spirv_cross::Compiler compiler(module.data(), module.size());
    const spirv_cross::ShaderResources all = compiler.get_shader_resources();
    std::size_t sum = compiler.get_active_interface_variables().size() + compiler.get_specialization_constants().size();
    for (const auto* list : {&all.uniform_buffers, &all.storage_buffers, &all.push_constant_buffers,
                             &all.sampled_images, &all.storage_images, &all.stage_inputs, &all.stage_outputs}) {
        for (const spirv_cross::Resource& resource : *list) {
            sum += compiler.get_decoration(resource.id, spv::DecorationBinding) +
                   compiler.get_decoration(resource.id, spv::DecorationLocation);
            for (std::uint32_t i = 0; i < compiler.get_type(resource.base_type_id).member_types.size(); ++i) {
                sum += compiler.get_member_name(resource.base_type_id, i).size() +
                       compiler.get_member_decoration(resource.base_type_id, i, spv::DecorationOffset);
            }
        }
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
    run_all({builds.cook_command({"--pack", "../ours.pack"})}, builds.sources());
    const std::string packed = read_file(builds.scratch() / "ours.pack")->bytes;
    const Pack pack = *Pack::from_memory(std::as_bytes(std::span(packed)));
    const auto look_up = [&] {
        for (const std::string& stage : builds.stages()) {
            if (!pack.sidecar(stage)) throw std::runtime_error(stage + " is not in the pack");
        }
    };
    Rows rows = race("one stage's reflection, from memory",
                     {{"from a pack", {}, look_up, {}}, {"from JSON", {}, load, {}}, {"SPIRV-Cross", {}, reflect, {}}},
                     10 * rounds);
    for (Measurement& row : rows) row.median_ms /= static_cast<double>(stages.size());
    return rows;
}

Rows compiler_rows(const TreeBuilds& builds, unsigned rounds) {
    const std::string root = builds.sources();
    const Tree tree = read_tree(root);
    const ReadHeader read_header = [&](const std::string& path) {
        const auto found = tree.find(path);
        return found == tree.end() ? std::nullopt : std::optional(found->second);
    };
    CompileOptions options;
    for (const std::string& argument : builds.arguments()) {
        const std::size_t equals = std::min(argument.find('='), argument.size());
        if (argument.starts_with("-I")) options.include_dirs.push_back(relative_path(argument.substr(2), root));
        if (argument.starts_with("-D"))
            options.define(argument.substr(2, equals - 2), argument.substr(std::min(equals + 1, argument.size())));
    }
    const auto ours = [&] {
        for (const std::string& stage : builds.stages()) {
            if (!compile(stage, tree.at(stage), options, read_header).sidecar)
                throw std::runtime_error(stage + " does not compile");
        }
    };
    const auto peer = [&] {
#ifdef SHADERC_COOK_HAS_LIBSHADERC
        for (const std::string& stage : builds.stages()) {
            const Words module = compile_with_libshaderc(stage, tree.at(stage), options, read_header);
            if (options.validate) validate(module, options);
            reflect_interface_with_spirv_cross(module);
        }
#else
        throw std::runtime_error("this row needs Debian's libshaderc-dev and glslang-dev at build time");
#endif
    };
    Rows rows;
    for (const bool validates : {true, false}) {
        options.validate = validates;
        move_to_end(rows, race(validates ? "compile, validate and reflect one stage" : "compile and reflect one stage",
                               {{"shaderc_cook::compiler", {}, ours, {}}, {"libshaderc and SPIRV-Cross", {}, peer, {}}},
                               3 * rounds));
    }
    for (Measurement& row : rows) row.median_ms /= static_cast<double>(builds.stages().size());
    return rows;
}

}  // namespace shaderc_cook::benchmark
