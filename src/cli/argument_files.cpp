#include "cli/argument_files.hpp"

#include "platform/files.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"
#include "runtime/text.hpp"

namespace shaderc_cook {
namespace {

bool exists(std::string_view path) { return stamp_of(absolute_path(path, current_folder())).kind != FileKind::missing; }

bool looks_like_option(std::string_view word) {
    return word.size() > 1 && (word[0] == '@' || (word[0] == '-' && !is_digit(word[1])));
}

/// Whether gcc's rules would make other arguments of the line, and ones that could work.
bool has_second_reading(std::string line) {
    const auto is_paired = [&](char quote) { return std::count(line.begin(), line.end(), quote) > 1; };
    const bool has_escape = !paths_have_drives && line.contains('\\');
    if (trimmed(line) != line || is_paired('"') || is_paired('\'') || has_escape) return true;
    std::replace(line.begin(), line.end(), '\t', ' ');
    std::vector<std::string_view> words = split(line, ' ');
    std::erase(words, "");
    if (words.size() == 1) return false;
    const bool is_lone_option =
        looks_like_option(words[0]) && (words[0].size() == 2 || (words[0][1] == '-' && !words[0].contains('=')));
    return is_lone_option || std::any_of(words.begin() + 1, words.end(), looks_like_option) ||
           std::all_of(words.begin() + 1, words.end(), exists);
}

Result<void> add_lines_of(const std::string& path, std::vector<std::string>& arguments) {
    const auto contents = read_file(absolute_path(path, current_folder()));
    if (!contents) return contents.error();
    const auto text = decode_text(contents->bytes);
    if (!text) return Diagnostic{path, text.error().line, text.error().message};
    const std::vector<std::string_view> lines = split(*text, '\n');
    const bool is_literal = lines[0] == literal_lines;
    for (std::uint32_t i = is_literal ? 1 : 0; i < lines.size(); ++i) {
        if (trimmed(lines[i]).empty()) continue;
        if (!is_literal && has_second_reading(std::string(lines[i]))) {
            return Diagnostic{
                path, i + 1,
                concat("write one argument on each line, with no quotes, backslashes or padding; if this line is one "
                       "argument just as it stands, make the file's first line ",
                       literal_lines),
                Severity::error, excerpt_of(*text, i + 1)};
        }
        arguments.emplace_back(lines[i]);
    }
    return {};
}

}  // namespace

Result<ExpandedArguments> expand_argument_files(std::vector<std::string> arguments) {
    ExpandedArguments expanded;
    for (std::string& argument : arguments) {
        if (!argument.starts_with('@') || exists(argument)) {
            expanded.arguments.push_back(std::move(argument));
            continue;
        }
        if (auto added = add_lines_of(argument.substr(1), expanded.arguments); !added) return added.error();
        expanded.files.push_back(absolute_path(argument.substr(1), current_folder()));
    }
    return expanded;
}

}  // namespace shaderc_cook
