#include "outputs/verify.hpp"

#include <map>

#include "outputs/output_kinds.hpp"
#include "platform/files.hpp"
#include "platform/folder_tree.hpp"
#include "platform/machine.hpp"
#include "platform/paths.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/document.hpp"
#include "runtime/name_parts.hpp"
#include "shaderc_cook/pack.hpp"
#include "shaderc_cook/program.hpp"

namespace shaderc_cook {
namespace {

/// Whether the module, under any of its entry points, is the one that was linked.
Result<void> check_linked_module(const ProgramModule& linked, const std::string& module) {
    Diagnostic error = fault("its stage ", module, " has no sidecar that verifies");
    for (const std::string& infix : possible_infixes(linked.entry_point, linked.stage)) {
        const auto sidecar = verified_sidecar(concat(module, infix, sidecar_suffix));
        if (!sidecar) continue;
        if (sidecar->stable_hash == linked.stable_hash) return {};
        const Stage stage = sidecar->reflection.stage;
        error = stage == linked.stage ? fault("stale: the interface of ", module, " changed since it was linked")
                                      : fault("stale: ", module, " was linked as a ", linked.stage,
                                              " stage, and is now a ", stage, " stage");
    }
    return error;
}

}  // namespace

Loaded<std::string> read_output(const std::string& path) {
    auto contents = read_file(path, max_document_bytes);
    if (!contents) return LoadError{LoadFault::unreadable, contents.error()};
    return std::move(contents->bytes);
}

Loaded<Sidecar> verified_sidecar(const std::string& path) {
    const auto module = read_output(module_path_for(path));
    if (!module) return module.error();
    const std::string sidecar = sidecar_path_for(path);
    const auto json = read_output(sidecar);
    if (json) return parse_sidecar(*json, std::as_bytes(std::span(*module)), sidecar);
    if (stamp_of(sidecar).kind != FileKind::missing) return json.error();
    return LoadError{LoadFault::unreadable, {module_path_for(path), 0, "the module has no sidecar"}};
}

Result<void> verify_stage(const std::string& path) {
    if (const auto sidecar = verified_sidecar(path); !sidecar) return sidecar.error().diagnostic;
    return {};
}

Result<void> verify_program(const std::string& path) {
    const auto program = load_output(path, parse_program);
    if (!program) return program.error().diagnostic;
    for (const ProgramModule& module : program->modules) {
        if (const auto checked = check_linked_module(module, absolute_path(module.file, folder_of(path))); !checked)
            return Diagnostic{path, 0, checked.error().message};
    }
    return {};
}

Result<void> verify_index(const std::string& path) {
    const auto index = load_output(path, parse_permutations);
    if (!index) return index.error().diagnostic;
    for (const Permutation& permutation : index->permutations()) {
        const std::string file = absolute_path(permutation.file, folder_of(path));
        if (stamp_of(file).kind != FileKind::regular)
            return Diagnostic{path, 0, concat("it lists ", file, ", which is missing")};
    }
    return {};
}

Result<void> verify_pack(const std::string& path) {
    const auto pack = Pack::open(path_from_text(path));
    if (const auto checked = pack ? pack->verify() : pack.error(); !checked) return checked.error().diagnostic;
    return {};
}

Verification verify_outputs(const std::vector<std::string>& paths) {
    Verification verification;
    std::map<std::string, OutputKind> unique;
    const auto add = [&](const std::string& path) {
        const std::string file = sidecar_path_for(path);
        // `link` writes its program under any name.
        unique.insert(names_pack(path) ? std::pair(path, OutputKind::pack)
                                       : std::pair(file, kind_of_name(file).value_or(OutputKind::program)));
    };
    for (const std::string& path : paths) {
        if (stamp_of(path).kind != FileKind::folder) {
            add(path);
            continue;
        }
        const auto tree = walk_folder(
            path, [](std::string_view name) { return kind_of_name(name) || ends_with_any_case(name, pack_suffix); },
            [](const std::string& file, bool is_folder) {
                return is_folder || kind_of_name(file) || starts_like(file, OutputKind::pack);
            });
        if (!tree || tree->files.empty()) {
            verification.errors.push_back(tree ? Diagnostic{path, 0, "there is nothing to verify in this folder"}
                                               : tree.error());
            continue;
        }
        std::for_each(tree->files.begin(), tree->files.end(), add);
    }
    const std::vector<std::pair<std::string, OutputKind>> files(unique.begin(), unique.end());
    std::vector<Result<void>> results(files.size());
    parallel_for(files.size(), usable_cores(),
                 [&](std::size_t i) { results[i] = traits_of(files[i].second).verify(files[i].first); });
    for (const Result<void>& result : results) {
        if (result) {
            ++verification.intact;
        } else {
            verification.errors.push_back(result.error());
        }
    }
    return verification;
}

}  // namespace shaderc_cook
