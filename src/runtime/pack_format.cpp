#include "runtime/pack_format.hpp"

#include "runtime/path_strings.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {

std::string permutation_key(std::string_view name, std::string_view variant, std::vector<Define> defines) {
    std::sort(defines.begin(), defines.end(), CanonicalOrder{});
    std::string key = concat(name, '\n', variant);
    for (const Define& define : defines) append(key, '\n', define.name, '=', define.value);
    return key;
}

PackedName name_in_key(std::string_view key) {
    const std::vector<std::string_view> lines = split(key, '\n');
    PackedName name{std::string(lines[0]), {.variant = std::string(lines.size() > 1 ? lines[1] : "")}};
    for (std::size_t i = 2; i < lines.size(); ++i) {
        const std::size_t equals = std::min(lines[i].find('='), lines[i].size());
        name.permutation.defines.push_back({std::string(lines[i].substr(0, equals)),
                                            std::string(lines[i].substr(std::min(equals + 1, lines[i].size())))});
    }
    return name;
}

std::string key_text(std::string_view key) {
    std::vector<std::string_view> lines = split(key, '\n');
    const std::string name =
        concat('"', lines[0], '"', lines.size() > 1 && !lines[1].empty() ? concat(" in the variant ", lines[1]) : "");
    return lines.size() <= 2 ? name : concat(name, " with ", join(std::span(lines).subspan(2), ", "));
}

std::string module_as_seen_by(std::string_view program_file, std::string_view module_file) {
    return relative_path(concat("/top/", module_file), folder_of(concat("/top/", program_file)));
}

}  // namespace shaderc_cook
