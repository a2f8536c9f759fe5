#include "compiler/glsl/includer.hpp"
#include "runtime/path_strings.hpp"

namespace shaderc_cook {
namespace {

struct IncludeDirective {
    std::string_view name;
    bool is_quoted;
};

/// Those in comments and in skipped branches too.
std::vector<IncludeDirective> include_directives_in(std::string_view text) {
    constexpr std::string_view keyword = "include";
    const auto after_spaces = [&](std::size_t at) { return std::min(text.find_first_not_of(" \t", at), text.size()); };
    std::vector<IncludeDirective> directives;
    for (std::size_t at = 0; (at = text.find('#', at)) != std::string_view::npos;) {
        at = after_spaces(at + 1);
        if (!text.substr(at).starts_with(keyword)) continue;
        at = after_spaces(at + keyword.size());
        if (at == text.size() || (text[at] != '"' && text[at] != '<')) continue;
        const bool is_quoted = text[at] == '"';
        const std::size_t start = at + 1;
        at = text.find_first_of(is_quoted ? "\"\n" : ">\n", start);
        if (at != std::string_view::npos && text[at] != '\n')
            directives.push_back({text.substr(start, at - start), is_quoted});
    }
    return directives;
}

}  // namespace

std::vector<Probe> likely_probes(const StageRequest& request, const SourceReader& reader) {
    ProbedFiles files(request, reader);
    for (std::size_t i = 0; i < request.options.pre_include.size(); ++i) files.probe_pre_include(i);
    std::set<SourceIdentity> scanned;
    for (std::size_t next = 0; next < files.in_order().size(); ++next) {
        const ProbedFiles::File& file = *files.in_order()[next];
        if (!file.source->exists || !scanned.insert(file.source->identity).second) continue;
        for (const auto& [name, is_quoted] : include_directives_in(file.source->text)) {
            bool is_found =
                is_quoted && files.probe_header(file.probe.root, folder_of(file.probe.path), name).source->exists;
            for (std::uint32_t root = 1; !is_found && root <= request.options.include_dirs.size(); ++root)
                is_found = files.probe_header(root, "", name).source->exists;
        }
    }
    return files.probes();
}

}  // namespace shaderc_cook
