#include "shaderc_cook/program.hpp"

#include "runtime/document.hpp"

namespace shaderc_cook {

Program rehashed(Program program) {
    normalize(program);
    for (SetLayout& set : program.layout.sets) set.hash = stable_hash(set);
    program.pipeline_layout_hash = stable_hash(program.layout);
    program.stable_hash = stable_hash(program);
    return program;
}

std::string to_json(const Program& program) { return document_json(program); }

Loaded<Program> parse_program(std::string_view json, std::string_view file) {
    auto program = parse_document<Program>(json, file);
    if (!program) return program;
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
