#include "shaderc_cook/program.hpp"

#include "runtime/document.hpp"

namespace shaderc_cook {
namespace {

/// A shader binding table counts on the order of its stages. Elsewhere the order means nothing.
bool is_ray_tracing(const Program& program) {
    return !program.modules.empty() && program.modules.front().stage >= Stage::raygen;
}

Program with_sorted_modules(Program program) {
    std::stable_sort(program.modules.begin(), program.modules.end(), CanonicalOrder{});
    return program;
}

}  // namespace

Program rehashed(Program program) {
    if (!is_ray_tracing(program)) program = with_sorted_modules(std::move(program));
    normalize(program);
    for (SetLayout& set : program.layout.sets) set.hash = stable_hash(set);
    program.pipeline_layout_hash = stable_hash(program.layout);
    program.stable_hash = stable_hash(program);
    return program;
}

std::string to_json(const Program& program) { return document_json(program); }

Loaded<Program> parse_program(std::string_view json, std::string_view file) {
    auto stored = parse_document<Versioned<Program>>(json, file);
    if (!stored) return stored.error();
    const bool is_format_1 = stored->version == 1;
    Loaded<Program> program = std::move(stored->contents);
    // Format 1 sorted ray tracing stages too, so their order there is no edit.
    if (!is_ray_tracing(*program) || is_format_1) *program = with_sorted_modules(std::move(*program));
    if (const std::uint64_t computed = stable_hash(*program); computed != program->stable_hash) {
        return edited_error(file, "stableHash", program->stable_hash, computed);
    }
    if (const std::uint64_t computed = stable_hash(program->layout); computed != program->pipeline_layout_hash) {
        return edited_error(file, "pipelineLayoutHash", program->pipeline_layout_hash, computed);
    }
    std::uint32_t number = 0;
    for (const SetLayout& set : program->layout.sets) {
        if (set.set != number++) {
            return LoadError{LoadFault::edited,
                             {.file = std::string(file),
                              .message = "edited since it was written: setLayouts does not count up from set 0"}};
        }
        if (const std::uint64_t computed = stable_hash(set); computed != set.hash) {
            return edited_error(file, concat("the hash of set ", set.set), set.hash, computed);
        }
    }
    return program;
}

Loaded<Program> load_program(const std::filesystem::path& path) { return load_document<Program>(path, parse_program); }

}  // namespace shaderc_cook
