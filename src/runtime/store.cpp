#include "shaderc_cook/store.hpp"

#include "runtime/document.hpp"
#include "runtime/name_parts.hpp"
#include "runtime/pack_format.hpp"
#include "runtime/path_strings.hpp"

namespace shaderc_cook {
namespace {

using Path = std::filesystem::path;

bool is_file(const Path& path) {
    std::error_code error;
    return std::filesystem::is_regular_file(path, error);
}

/// A pack knows a file by one spelling, so a folder must not take more.
bool has_file(const Path& folder, std::string_view file) {
    const std::string enclosed = concat('/', file);
    for (const std::string_view detour : {"//", "/./", "/../"}) {
        if (enclosed.contains(detour)) return false;
    }
    return is_file(folder / path_from_text(file));
}

LoadError not_in(const Path& folder, std::string_view kind, std::string_view key) {
    return {LoadFault::not_found, {path_text(folder), 0, concat("there is no ", kind, ' ', key_text(key))}};
}

Loaded<StoredStage> stage_in_folder(const Path& folder, const std::string& file, std::string_view infix) {
    const Path module = folder / path_from_text(file);
    const Path sidecar = folder / path_from_text(concat(file, infix, sidecar_suffix));
    if (!is_file(sidecar)) {
        auto bytes = read_document(module);
        if (!bytes) return bytes.error();
        const auto code = std::make_shared<std::vector<std::uint32_t>>(bytes->size() / 4);
        bytes->copy(reinterpret_cast<char*>(code->data()), code->size() * 4);
        return StoredStage{file, *code, {}, code};
    }
    auto stage = load_stage(module, sidecar);
    if (!stage) return stage.error();
    const auto code = std::make_shared<const std::vector<std::uint32_t>>(std::move(stage->code));
    return StoredStage{file, *code, std::move(stage->sidecar), code};
}

/// A foreign module's entry point, by its name as a variant.
Loaded<StoredStage> entry_in_folder(const Path& folder, std::string_view name, std::string_view variant) {
    const std::string file = concat(name, module_suffix);
    const std::string infix = concat('.', variant);
    if (is_file(folder / path_from_text(concat(file, infix, sidecar_suffix))))
        return stage_in_folder(folder, file, infix);
    auto first = stage_in_folder(folder, file, "");
    if (!first) return first;
    const auto names = first->sidecar
                           ? possible_infixes(first->sidecar->reflection.entry_point, first->sidecar->reflection.stage)
                           : std::array<std::string, 3>{};
    if (!std::ranges::contains(names, infix)) return not_in(folder, "stage", permutation_key(name, variant, {}));
    return first;
}

Loaded<StoredStage> find_stage(const Path& folder, std::string_view name, std::vector<Define> defines,
                               std::string_view variant) {
    std::sort(defines.begin(), defines.end(), CanonicalOrder{});
    const auto has = [&](std::string_view file) { return has_file(folder, file); };
    if (defines.empty() && variant.empty() && ends_with_any_case(name, module_suffix) && has(name))
        return stage_in_folder(folder, std::string(name), "");
    // The index is needed only where a template chose the name, and may be large.
    if (const std::string usual = concat(name, permutation_suffix(variant, defines), module_suffix); has(usual))
        return stage_in_folder(folder, usual, "");
    if (const std::string index_file = concat(name, permutations_suffix); has(index_file)) {
        const auto index = load_permutations(folder / path_from_text(index_file));
        if (!index) return index.error();
        if (const Permutation* found = index->find(defines, variant);
            found != nullptr && found->file.ends_with(module_suffix))
            return stage_in_folder(folder, join_path(folder_of(name), found->file), "");
    }
    if (defines.empty() && has(concat(name, module_suffix))) return entry_in_folder(folder, name, variant);
    return not_in(folder, "stage", permutation_key(name, variant, std::move(defines)));
}

Loaded<StoredStage> linked_stage(const Path& folder, const std::string& program_file, const ProgramModule& module) {
    const std::string file =
        path_text(path_from_text(join_path(folder_of(program_file), module.file)).lexically_normal());
    for (const std::string& infix : possible_infixes(module.entry_point, module.stage)) {
        if (!infix.empty() && !is_file(folder / path_from_text(concat(file, infix, sidecar_suffix)))) continue;
        auto stage = stage_in_folder(folder, file, infix);
        if (!stage || (stage->sidecar && stage->sidecar->stable_hash == module.stable_hash)) return stage;
    }
    return LoadError{LoadFault::other_module,
                     {path_text(folder / path_from_text(program_file)), 0,
                      concat("stale: the interface of ", file, " changed since it was linked")}};
}

Loaded<StoredProgram> find_program(const Path& folder, std::string_view name, std::vector<Define> defines,
                                   std::string_view variant) {
    std::sort(defines.begin(), defines.end(), CanonicalOrder{});
    const bool is_file_name = defines.empty() && variant.empty() && name.ends_with(program_suffix);
    const std::string file =
        is_file_name ? std::string(name) : concat(name, permutation_suffix(variant, defines), program_suffix);
    if (!has_file(folder, file)) return not_in(folder, "program", permutation_key(name, variant, std::move(defines)));
    auto program = load_program(folder / path_from_text(file));
    if (!program) return program.error();
    StoredProgram stored{file, std::move(*program)};
    for (const ProgramModule& module : stored.program.modules) {
        auto stage = linked_stage(folder, file, module);
        if (!stage) return stage.error();
        stored.stages.push_back(std::move(*stage));
    }
    return stored;
}

}  // namespace

Loaded<Store> Store::open(const Path& pack_or_folder) {
    if (std::error_code error; std::filesystem::is_directory(pack_or_folder, error)) return Store(pack_or_folder);
    auto pack = Pack::open(pack_or_folder);
    if (!pack) return pack.error();
    return Store(std::move(*pack));
}

Loaded<StoredStage> Store::stage(std::string_view name, std::vector<Define> defines, std::string_view variant) const {
    if (const auto* pack = std::get_if<Pack>(&source_)) return pack->stage(name, std::move(defines), variant);
    return find_stage(std::get<Path>(source_), name, std::move(defines), variant);
}

Loaded<StoredProgram> Store::program(std::string_view name, std::vector<Define> defines,
                                     std::string_view variant) const {
    if (const auto* pack = std::get_if<Pack>(&source_)) return pack->program(name, std::move(defines), variant);
    return find_program(std::get<Path>(source_), name, std::move(defines), variant);
}

}  // namespace shaderc_cook
