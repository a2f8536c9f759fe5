#include "cook/depfile.hpp"

#include <set>
#include <unordered_set>

#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "runtime/bindings.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

/// A file that never exists, and so is always out of date.
constexpr std::string_view always = "shaderc-cook-runs-every-time";

bool is_in_cmake_build(std::string_view folder) {
    for (;; folder = folder_of(folder)) {
        if (stamp_of(join_path(folder, "CMakeCache.txt")).kind == FileKind::regular) return true;
        if (folder == folder_of(folder)) return false;
    }
}

/// Turns paths into words that Make, Ninja and CMake all read as those paths.
class Speller {
public:
    explicit Speller(const CookRequest& request)
        : working_folder_(request.has_relative_target ? current_folder() : ""),
          is_for_cmake_(is_in_cmake_build(current_folder()) || is_in_cmake_build(folder_of(request.depfile))) {}

    /// A build system knows a target only by the spelling that it gave us.
    [[nodiscard]] std::optional<std::string> target(const std::string& path) const {
        const std::string name = working_folder_.empty() ? path : relative_path(path, working_folder_);
        // Make drops this start, but without it would take "include" for a command and "~" for a home folder.
        return escaped(is_special_to_make(name) ? "./" + name : name);
    }

    /// By its usual name, so that a rule that generates it runs first.
    [[nodiscard]] std::optional<std::string> input(const std::string& path) const {
        if (working_folder_.empty() || !is_within(path, working_folder_)) return escaped(path);
        const std::string name = relative_path(path, working_folder_);
        return is_special_to_make(name) ? watched(path) : escaped(name);
    }

    /// For its time alone. Under its usual name it might be a phony target, or an output of this very rule.
    [[nodiscard]] std::optional<std::string> watched(const std::string& path, bool is_folder = false) const {
        // The dot keeps Make from building the folder "shaders" out of a "shaders.cpp" beside it.
        return escaped(join_path(alias_of(path, working_folder_), is_folder ? "." : ""));
    }

    /// Empty if a character has no escape that every reader knows. Some would let the rest be read as a command.
    [[nodiscard]] std::optional<std::string> escaped(std::string_view path) const {
        constexpr std::size_t longest_on_windows = 259;  // Ninja stops at a longer one.
        if (paths_have_drives && (is_absolute(path) ? 0 : working_folder_.size()) + path.size() >= longest_on_windows)
            return std::nullopt;
        // Every reader on Windows knows a drive's colon, and not all know an escaped one.
        std::string text(paths_have_drives && is_absolute(path) && path[1] == ':' ? path.substr(0, 2) : "");
        path.remove_prefix(text.size());
        constexpr std::string_view lost_by_cmake = "#$:";  // It rewrites depfiles, and drops these escapes.
        const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7F'; };
        if (path.find_first_of(";=%|*?[]\"'`<>^&\\") != std::string_view::npos ||
            std::ranges::any_of(path, is_control) ||
            std::string_view("): ").find(path.back()) != std::string_view::npos ||
            (is_for_cmake_ && path.find_first_of(lost_by_cmake) != std::string_view::npos)) {
            return std::nullopt;
        }
        for (const char c : path) {
            if (c == ' ' || c == '#' || c == ':') text += '\\';
            if (c == '$') text += '$';
            text += c;
        }
        return text;
    }

private:
    static bool is_special_to_make(std::string_view name) {
        if (name.starts_with('~') || name.starts_with('-')) return true;
        return !name.contains('/') && (name.starts_with('.') || !name.contains('.'));
    }

    std::string working_folder_;  ///< Empty if paths are spelled whole.
    bool is_for_cmake_;
};

/// A folder's time changes with its entries, which is how a new shader, a shadowing header or a retargeted link gets
/// noticed.
std::set<std::string> telling_folders(const std::vector<std::string>& source_folders,
                                      const Dependencies& dependencies) {
    std::set<std::string> folders(source_folders.begin(), source_folders.end());
    for (const std::string& missing : dependencies.missing_files) {
        for (std::string path : {missing, final_target(missing)}) {
            do {
                path = std::string(folder_of(path));
            } while (stamp_of(path).kind != FileKind::folder && path != folder_of(path));
            folders.insert(path);
        }
    }
    std::unordered_set<std::string> seen;
    const auto note_link = [&](const std::string& step) {
        if (!seen.insert(step).second) return false;
        if (is_link(step)) folders.emplace(folder_of(step));
        return true;
    };
    for (const auto* paths : {&dependencies.files, &dependencies.missing_files, &source_folders}) {
        for (const std::string& path : *paths) for_each_step_to(path, note_link);
    }
    return folders;
}

std::string rule_text(const std::vector<std::string>& targets, const std::set<std::string>& prerequisites) {
    std::string text = join(targets, " ") + ':';
    for (const std::string& word : prerequisites) append(text, " \\\n  ", word);
    text += '\n';
    for (const std::string& word : prerequisites) append(text, word, ":\n");  // So that Make survives its deletion.
    return text;
}

}  // namespace

DepfileResult write_depfile(const CookRequest& request, const Plan& plan, const CookResult& result) {
    if (request.depfile.empty()) return {};
    const Speller speller(request);
    std::set<std::string> prerequisites;
    std::string unspellable;
    const auto depend_on = [&](const std::optional<std::string>& word, const std::string& path) {
        prerequisites.insert(word.value_or(std::string(always)));
        if (!word && unspellable.empty()) unspellable = path;
    };

    std::set<std::string> target_paths;
    if (!request.stamp.empty()) target_paths.insert(request.stamp);
    for (const Outcome& stage : result.stages) {
        if (request.stamp.empty()) target_paths.insert(stage.output);
    }
    std::vector<std::string> targets;
    for (const std::string& path : target_paths) {
        if (auto word = speller.target(path)) {
            targets.push_back(std::move(*word));
        } else {
            depend_on(std::nullopt, path);
        }
    }
    for (const auto* paths : {&result.dependencies.files, &request.argument_files}) {
        for (const std::string& path : *paths) depend_on(speller.input(path), path);
    }
    for (const std::string& folder : telling_folders(plan.source_folders, result.dependencies))
        depend_on(speller.watched(folder, true), folder);
    for (const std::string& output : plan.all_outputs()) {
        if (!target_paths.contains(output) && stamp_of(output).kind != FileKind::missing)
            depend_on(speller.watched(output), output);
    }
    depend_on(speller.watched(executable_path()), executable_path());
    if (!result.succeeded()) prerequisites.emplace(always);

    DepfileResult depfile{.names_its_target = !targets.empty()};
    if (targets.empty() && !target_paths.empty() && request.stamp.empty()) {
        depfile.diagnostics.push_back({unspellable, 0, "a depfile cannot name this target; give --stamp FILE"});
    } else if (!unspellable.empty()) {
        depfile.diagnostics.push_back({unspellable, 0,
                                       "a depfile cannot name this path, so the rule will run on every build",
                                       Severity::warning});
    }
    if (auto written = write_guarded({request.depfile, OutputKind::depfile, "--depfile"}, result.dependencies.inputs,
                                     targets.empty() ? "" : rule_text(targets, prerequisites));
        !written) {
        depfile.diagnostics.push_back(written.error());
    }
    return depfile;
}

Result<std::string> glslc_rule(const CookRequest& request, const std::string& output,
                               const std::vector<std::string>& read) {
    const GlslcFlags& flags = request.glslc;
    const Speller speller(request);
    const std::string spelled =
        output == request.output
            ? with_forward_slashes(flags.spelled_output)
            : shown_from(request.output.empty() || request.has_relative_target ? current_folder() : "", output);
    const auto target = flags.rule_target.empty() ? speller.escaped(spelled) : flags.rule_target;
    if (!target) return Diagnostic{output, 0, "a depfile cannot name this target; give -MT"};
    std::vector<std::string> words;
    for (const std::string& path : read)
        add_unique(words,
                   speller.escaped(shown_from(flags.base_folder, clean_path(path))).value_or(std::string(always)));
    return concat(*target, ": ", join(words, " "), '\n',
                  std::ranges::contains(words, always) ? concat(always, ":\n") : "");
}

Result<void> write_glslc_rule(const CookRequest& request, const std::string& output,
                              const std::vector<std::string>& read, const InputFiles& inputs) {
    const auto rule = glslc_rule(request, output, read);
    if (!rule) return rule.error();
    const std::string& file = request.glslc.rule_file;
    return write_guarded({file.empty() ? output + ".d" : file, OutputKind::depfile, file.empty() ? "-MD" : "-MF"},
                         inputs, *rule);
}

Result<void> touch_stamp(const CookRequest& request, const InputFiles& inputs) {
    if (auto written = write_guarded({request.stamp, OutputKind::stamp, "--stamp"}, inputs, ""); !written)
        return written;
    if (is_stream(request.stamp)) return {};
    auto touched = touch_file(request.stamp);
    wait_until_older(request.stamp);  // Build systems take an edit with the same time as the stamp for an old one.
    return touched;
}

void remove_stamp(const CookRequest& request, const InputFiles& inputs) {
    if (request.stamp.empty() || is_stream(request.stamp)) return;
    if (const auto path = writable_path({request.stamp, OutputKind::stamp, "--stamp"}, inputs))
        std::ignore = remove_file(*path);
}

}  // namespace shaderc_cook
