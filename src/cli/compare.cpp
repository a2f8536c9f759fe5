// The diff command.
#include <map>

#include "cli/document_file.hpp"
#include "platform/files.hpp"
#include "platform/folder_tree.hpp"
#include "platform/paths.hpp"
#include "shaderc_cook/diff.hpp"

namespace shaderc_cook {
namespace {

struct Comparison {
    std::vector<std::string> lines;
    bool differs = false;
};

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
    if (!before.ends_with(".spv")) return Comparison{{"its sidecar was removed"}, true};
    if (!after.ends_with(".spv")) return Comparison{{"a sidecar was added"}, true};
    const auto old_bytes = read_file(before);
    const auto new_bytes = read_file(after);
    if (!old_bytes || !new_bytes) return old_bytes ? new_bytes.error() : old_bytes.error();
    if (old_bytes->bytes == new_bytes->bytes) return Comparison{};
    return Comparison{{"the code changed, and there is no sidecar to say whether the interface did"}, true};
}

Result<Comparison> compare_entries(const std::string& before, const std::string& after) {
    if (before.empty() || after.empty()) return Comparison{{before.empty() ? "added" : "removed"}, true};
    return before.ends_with(".spv") || after.ends_with(".spv") ? compare_unreflected(before, after)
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

ExitStatus run(const DiffCommand& command, Console& console) {
    const bool are_folders = stamp_of(command.before).kind == FileKind::folder;
    const auto comparison =
        are_folders ? compare_folders(command.before, command.after) : compare_files(command.before, command.after);
    if (!comparison) {
        console.diagnose(comparison.error());
        return bad_usage;  // 1 would say that they differ.
    }
    std::string text = comparison->lines.empty() ? "no differences\n" : "";
    for (const std::string& line : comparison->lines) append(text, printable(line), '\n');
    if (!console.print(text)) return bad_usage;
    return comparison->differs ? failure : success;
}

}  // namespace shaderc_cook
