#include "outputs/strays.hpp"

#include <set>

#include "outputs/output_kinds.hpp"
#include "outputs/verify.hpp"
#include "platform/folder_tree.hpp"
#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "shaderc_cook/program.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {
namespace {

/// A module's header names the compiler that made it. glslang's number is 8; glslc, DXC and Slang have their own.
bool is_from_glslang(const std::string& module) {
    bool is_ours = false;
    const auto read = read_in_pieces(module, [&](std::string_view head) {
        is_ours = traits_of(OutputKind::module).recognises(head) && head.size() > 12 && head[10] == 8 && head[11] == 0;
        return false;
    });
    return read && is_ours;
}

/// `has_bare_modules` says that this cook writes modules without sidecars.
bool is_from_a_cook(const std::string& path, bool has_bare_modules) {
    switch (kind_of_name(path).value()) {
        case OutputKind::module:
            return is_from_glslang(path) && (has_bare_modules || verified_sidecar(path));
        case OutputKind::sidecar: {
            const std::string module = module_path_for(path);
            return (stamp_of(module).kind == FileKind::missing || is_from_glslang(module)) &&
                   load_output<Sidecar>(path, parse_sidecar);
        }
        case OutputKind::program:
            return static_cast<bool>(load_output(path, parse_program));
        default:
            return static_cast<bool>(load_output(path, parse_permutations));
    }
}

/// Outputs beside their sources share the tree with other things, so only the folders of this cook are looked at.
Result<std::vector<std::string>> files_named_like_outputs(const OutputPlan& plan) {
    const auto is_output_name = [](std::string_view name) { return kind_of_name(name).has_value(); };
    if (!plan.is_beside_sources) {
        if (stamp_of(plan.root).kind == FileKind::missing) return std::vector<std::string>{};
        auto tree = walk_folder(plan.root, is_output_name);
        if (!tree) return tree.error();
        return std::move(tree->files);
    }
    std::set<std::string> folders(plan.source_folders.begin(), plan.source_folders.end());
    for (const std::string& output : plan.all_paths()) {
        if (kind_of_name(output)) folders.emplace(folder_of(output));
    }
    std::vector<std::string> files;
    for (const std::string& folder : folders) {
        if (stamp_of(folder).kind == FileKind::missing) continue;
        const auto entries = list_folder(folder);
        if (!entries) return entries.error();
        for (const FolderEntry& entry : *entries) {
            if (is_output_name(entry.name)) files.push_back(join_path(folder, entry.name));
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

}  // namespace

bool has_outdated_sidecar(const std::string& module) {
    if (stamp_of(sidecar_path_for(module)).kind == FileKind::missing) return false;
    const auto stage = verified_sidecar(module);
    return !stage && stage.error().fault == LoadFault::other_module;
}

Result<Strays> find_strays(PlannedPaths& planned) {
    const bool has_bare_modules = !planned.plan().bare_modules.empty();
    auto files = files_named_like_outputs(planned.plan());
    if (!files) return files.error();
    Strays strays;
    for (const std::string& path : *files) {
        if (planned.contains(path)) continue;
        if (planned.other_spelling_of(path) != nullptr) {
            strays.misspelled.push_back(path);
        } else if (is_from_a_cook(path, has_bare_modules) && !planned.reaches(path)) {
            strays.unplanned.push_back(path);
        }
    }
    return strays;
}

}  // namespace shaderc_cook
