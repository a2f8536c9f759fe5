#include "compiler/glsl/preprocessed_text.hpp"

#include "compiler/glsl/configured_shader.hpp"
#include "compiler/glsl/shield.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

std::string with_shown_names(std::string_view text, const std::map<std::string, std::string, std::less<>>& names) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(text, '\n')) {
        const std::size_t quote = line.starts_with("#line ") ? line.find('"') : std::string_view::npos;
        const auto name =
            quote == std::string_view::npos ? names.end() : names.find(line.substr(quote + 1, line.size() - quote - 2));
        lines.push_back(name == names.end() ? std::string(line) : concat(line.substr(0, quote + 1), name->second, '"'));
    }
    return join(lines, "\n");
}

}  // namespace

std::string start_of_source_mark(const CompileOptions& options) {
    return options.pre_include.empty() ? "" : concat("shaderc_cook_source\n", include_extension_line);
}

std::string as_glslc_prints(std::string_view text, const ProbedFiles& files, const NameOfPath& name_of) {
    text.remove_prefix(text.find(include_extension_line) + include_extension_line.size());
    const std::string mark = start_of_source_mark(files.request().options);
    const std::size_t marker = text.find(mark);
    const std::string_view source = text.substr(marker + mark.size());
    if (files.in_order().size() == 1) return unshield(source);

    std::map<std::string, std::string, std::less<>> names;
    for (const ProbedFiles::File* file : files.in_order()) {
        std::string& shown = names[file->name] = name_of(path_of(file->probe, files.request()));
        std::replace_if(shown.begin(), shown.end(), [](char c) { return c == '"' || c == '\n' || c == '\r'; }, '_');
    }
    std::string whole = concat(text.substr(0, marker), "#line 1 \"", files.stage_file().name, "\"\n", source);
    std::string version;
    if (const std::size_t at = whole.find("\n#version"); at != std::string::npos) {
        const std::size_t length = whole.find('\n', at + 1) - at - 1;
        version = whole.substr(at + 1, length) + '\n';
        whole.erase(at + 1, length);
    }
    return unshield(concat(version, include_extension_line, with_shown_names(whole, names)));
}

}  // namespace shaderc_cook
