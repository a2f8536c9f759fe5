#include "cook/depfile.hpp"

#include <set>

#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

/// The escapes that Make, Ninja and CMake all read.
std::string escaped(std::string_view path) {
    std::string text;
    std::size_t backslashes = 0;
    for (const char c : path) {
        if (c == ' ') text.append(backslashes + 1, '\\');
        if (c == '#' || c == ':') text += '\\';
        if (c == '$') text += '$';
        backslashes = c == '\\' ? backslashes + 1 : 0;
        text += c;
    }
    return text;
}

/// These have no escape that every reader knows. Some would end the rule, and let the rest be read as a command.
bool can_be_spelled(std::string_view path) {
    return path.find_first_of(";=%|*?[]\"'`<>^&") == std::string_view::npos && !path.ends_with('\\') &&
           !path.ends_with(')') &&
           std::none_of(path.begin(), path.end(), [](char c) { return static_cast<unsigned char>(c) < ' '; });
}

/// A file that never exists, and so is always out of date.
constexpr std::string_view always = "shaderc-cook-runs-every-time";

/// The links on the way to these files. A build system sees only their targets' times.
std::set<std::string> links_to(const std::vector<std::string>& files) {
    std::set<std::string> seen;
    std::set<std::string> links;
    for (std::string path : files) {
        for (; path != "/" && seen.insert(path).second; path = std::string(folder_of(path))) {
            if (is_link(path)) links.insert(path);
        }
    }
    return links;
}

/// A folder's time changes with its entries, which is how a new shader, a shadowing header or a retargeted link gets
/// noticed. Folders that the build itself writes in cannot tell.
std::set<std::string> telling_folders(const CookRequest& request, const CookResult& result,
                                      const std::string& working_folder) {
    std::set<std::string> busy{working_folder};
    for (const std::string* written : {&request.depfile, &request.stamp, &request.report})
        busy.emplace(folder_of(*written));
    for (const Outcome& stage : result.stages) {
        if (request.stamp.empty()) busy.emplace(folder_of(stage.output));
    }
    std::set<std::string> folders(result.dependencies.folders.begin(), result.dependencies.folders.end());
    for (const std::string& missing : result.dependencies.missing_files) {
        std::string folder(folder_of(missing));
        while (stamp_of(folder).kind != FileKind::folder) folder = std::string(folder_of(folder));
        folders.insert(folder);
    }
    for (const std::string& link : links_to(result.dependencies.files)) {
        const std::string folder(folder_of(link));
        folders.emplace(busy.contains(folder) ? always : folder);
    }
    std::erase_if(folders, [&](const std::string& folder) { return busy.contains(folder); });
    return folders;
}

Result<std::string> depfile_text(const CookRequest& request, CookResult& result) {
    const std::string working_folder = current_folder();
    // A build system knows a target only by the spelling that it gave us.
    const auto spelled = [&](const std::string& path) {
        return request.has_relative_target ? relative_path(path, working_folder) : path;
    };
    std::vector<std::string> targets;
    if (!request.stamp.empty()) targets.push_back(spelled(request.stamp));
    for (const Outcome& stage : result.stages) {
        if (request.stamp.empty()) targets.push_back(spelled(stage.output));
    }
    if (targets.empty()) return std::string();
    for (std::string& target : targets) {
        if (!can_be_spelled(target))
            return Diagnostic{target, 0, "a depfile cannot name this target; use a --stamp with a plainer path"};
        target = escaped(target);
    }

    std::set<std::string> prerequisites = telling_folders(request, result, working_folder);
    prerequisites.insert(result.dependencies.files.begin(), result.dependencies.files.end());
    std::set<std::string> words;
    for (const std::string& path : prerequisites) {
        const std::string word = is_within(path, working_folder) ? spelled(path) : path;
        if (!can_be_spelled(word)) {
            result.diagnostics.push_back(
                {path, 0, "a depfile cannot name this path, so the rule will run on every build", Severity::warning});
        }
        words.insert(escaped(can_be_spelled(word) ? word : always));
    }
    std::string text = join(targets, " ") + ':';
    for (const std::string& word : words) append(text, " \\\n  ", word);
    text += '\n';
    for (const std::string& word : words) append(text, word, ":\n");  // So that Make survives its deletion.
    return text;
}

MaybeError write_depfile(const CookRequest& request, CookResult& result) {
    const auto text = depfile_text(request, result);
    return text ? update_file(request.depfile, *text) : text.error();
}

MaybeError write_stamp(const std::string& path) {
    if (MaybeError error = stamp_of(path).kind == FileKind::missing ? update_file(path, "") : std::nullopt)
        return error;
    MaybeError error = touch_file(path);
    wait_until_older(path);  // Build systems take an edit with the same time as the stamp for an old one.
    return error;
}

}  // namespace

void write_build_files(const CookRequest& request, CookResult& result) {
    const auto write = [&](const std::string& path, auto writer) {
        if (path.empty()) return;
        MaybeError error = result.refuse_overwriting(path);
        if (!error) error = writer();
        if (error) result.diagnostics.push_back(*error);
    };
    write(request.depfile, [&] { return write_depfile(request, result); });
    write(request.stamp, [&]() -> MaybeError {
        if (result.succeeded()) return write_stamp(request.stamp);
        const FileStamp stamp = stamp_of(request.stamp);
        return stamp.kind == FileKind::regular && stamp.size == 0 ? remove_file(request.stamp) : std::nullopt;
    });
}

}  // namespace shaderc_cook
