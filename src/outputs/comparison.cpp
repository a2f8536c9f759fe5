#include "outputs/comparison.hpp"

#include <map>

#include "outputs/output_kinds.hpp"
#include "outputs/verify.hpp"
#include "platform/files.hpp"
#include "platform/folder_tree.hpp"
#include "platform/paths.hpp"
#include "runtime/document.hpp"
#include "shaderc_cook/diff.hpp"

namespace shaderc_cook {
namespace {

bool names_module(const std::string& path) { return kind_of_name(path) == OutputKind::module; }

Result<Comparison> compare_files(const std::string& before_path, const std::string& after_path) {
    const auto before = load_sidecar_or_program(before_path);
    if (!before) return before.error();
    const auto after = load_sidecar_or_program(after_path);
    if (!after) return after.error();
    if (before->index() != after->index())
        return Diagnostic{after_path, 0, "a sidecar cannot be compared with a program file"};

    const auto* old_stage = std::get_if<Sidecar>(&*before);
    const auto* new_stage = std::get_if<Sidecar>(&*after);
    const InterfaceDiff difference = old_stage != nullptr ? diff(old_stage->reflection, new_stage->reflection)
                                                          : diff(std::get<Program>(*before), std::get<Program>(*after));
    Comparison comparison{difference.changes, !difference.changes.empty()};
    if (comparison.differs) {
        comparison.lines.push_back(verdict(difference));
    } else if (old_stage != nullptr && old_stage->spirv_hash != new_stage->spirv_hash) {
        comparison.lines.push_back("only the code changed; " + verdict(difference));
    }
    return comparison;
}

/// For a module that has no sidecar on one side or both.
Result<Comparison> compare_unreflected(const std::string& before, const std::string& after) {
    if (!names_module(before)) return Comparison{{"its sidecar was removed"}, true};
    if (!names_module(after)) return Comparison{{"a sidecar was added"}, true};
    const auto old_bytes = read_file(before);
    const auto new_bytes = read_file(after);
    if (!old_bytes || !new_bytes) return old_bytes ? new_bytes.error() : old_bytes.error();
    if (old_bytes->bytes == new_bytes->bytes) return Comparison{};
    return Comparison{{"the code changed, and there is no sidecar to say whether the interface did"}, true};
}

Result<Comparison> compare_entries(const std::string& before, const std::string& after) {
    if (before.empty() || after.empty()) return Comparison{{before.empty() ? "added" : "removed"}, true};
    return names_module(before) || names_module(after) ? compare_unreflected(before, after)
                                                       : compare_files(before, after);
}

Result<Comparison> compare_folders(const std::string& before, const std::string& after) {
    std::map<std::string, std::array<std::string, 2>> pairs;
    for (const std::size_t side : {0U, 1U}) {
        const std::string& root = side == 0 ? before : after;
        const auto tree = walk_folder(root, [](std::string_view name) {
            return kind_of_name(name).value_or(OutputKind::index) != OutputKind::index;
        });
        if (!tree) return tree.error();
        for (const std::string& path : tree->files) {
            std::string name = relative_path(path, root);
            if (name.ends_with(sidecar_suffix)) name.resize(name.size() - sidecar_suffix.size());
            pairs[name].at(side) = path;  // A sidecar comes after its module, and takes its place.
        }
    }
    if (pairs.empty()) return Diagnostic{after, 0, "neither folder holds a module or program file"};
    Comparison all;
    for (const auto& [name, paths] : pairs) {
        const auto one = compare_entries(paths[0], paths[1]);
        if (!one) return one.error();
        all.differs = all.differs || one->differs;
        if (!one->lines.empty()) all.lines.push_back(name + ':');
        for (const std::string& line : one->lines) all.lines.push_back("    " + line);
    }
    return all;
}

}  // namespace

Result<SidecarOrProgram> load_sidecar_or_program(const std::string& path) {
    const std::string file = names_module(path) ? sidecar_path_for(path) : path;
    const auto json = read_output(file);
    const auto document = json ? open_document(*json, file) : json.error();
    if (!document) return document.error().diagnostic;
    const auto either = [](auto loaded) -> Result<SidecarOrProgram> {
        if (!loaded) return loaded.error().diagnostic;
        return SidecarOrProgram(std::move(*loaded));
    };
    return document->root().find("setLayouts") != nullptr ? either(parse_program(*json, file))
                                                          : either(parse_sidecar(*json, file));
}

Result<Comparison> compare_outputs(const std::string& before, const std::string& after) {
    return stamp_of(before).kind == FileKind::folder ? compare_folders(before, after) : compare_files(before, after);
}

}  // namespace shaderc_cook
