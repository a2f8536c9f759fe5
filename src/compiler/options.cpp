#include "compiler/options.hpp"

#include <sstream>

#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

std::optional<Stage> stage_with_extension(std::string_view extension) {
    const auto found = std::find(stage_extensions.begin(), stage_extensions.end(), extension);
    if (found == stage_extensions.end()) return std::nullopt;
    return static_cast<Stage>(found - stage_extensions.begin());
}

}  // namespace

SpirvVersion CompileOptions::spirv_version() const {
    constexpr std::array newest_guaranteed{SpirvVersion::v1_0, SpirvVersion::v1_3, SpirvVersion::v1_5,
                                           SpirvVersion::v1_6, SpirvVersion::v1_6};
    return target_spv.value_or(newest_guaranteed.at(static_cast<std::size_t>(target_env)));
}

void CompileOptions::define(const std::string& name, const std::optional<std::string>& value) {
    auto place = std::partition_point(defines.begin(), defines.end(), [&](const Define& d) { return d.name < name; });
    if (place != defines.end() && place->name == name) place = defines.erase(place);
    if (value) defines.insert(place, {name, *value});
}

std::vector<Diagnostic> under_policy(std::vector<Diagnostic> diagnostics, Warnings policy) {
    if (policy == Warnings::ignore)
        std::erase_if(diagnostics, [](const Diagnostic& d) { return d.severity == Severity::warning; });
    for (Diagnostic& diagnostic : diagnostics) {
        if (policy != Warnings::error || diagnostic.severity != Severity::warning) continue;
        diagnostic.severity = Severity::error;
        diagnostic.message += " [-Werror]";
    }
    return diagnostics;
}

Result<void> check_define(std::string_view name, std::string_view value) {
    constexpr std::string_view line_breaks("\n\r\0", 3);
    const std::string_view macro = name.substr(0, name.find('('));
    if (!is_identifier(macro) || (macro != name && !name.ends_with(')')) ||
        name.find_first_of(line_breaks) != std::string_view::npos) {
        return fault('"', name, "\" is not a macro name");
    }
    const std::size_t comment = value.rfind("/*");
    if (value.find_first_of(line_breaks) != std::string_view::npos || value.ends_with('\\') ||
        (comment != std::string_view::npos && value.find("*/", comment + 2) == std::string_view::npos)) {
        return fault("the value of ", name,
                     " must end on its own line: no line break, final backslash or open comment");
    }
    return {};
}

Result<void> check_standard(std::string_view standard) {
    constexpr auto versions = name_list("100", "110", "120", "130", "140", "150", "300", "310", "320", "330", "400",
                                        "410", "420", "430", "440", "450", "460");
    const std::string_view profile = standard.substr(std::min<std::size_t>(standard.size(), 3));
    if (std::ranges::contains(versions, standard.substr(0, 3)) &&
        (profile.empty() || profile == "core" || profile == "es" || profile == "compatibility"))
        return {};
    return fault('"', standard, "\" is not a GLSL version, such as 450, 450core or 310es");
}

std::string version_of_standard(std::string_view standard) {
    const std::string_view profile = standard.substr(3);
    return concat(standard.substr(0, 3), profile.empty() || profile == "core" ? "" : concat(' ', profile));
}

Result<std::vector<ResourceLimit>> parse_limits(std::string_view text) {
    std::vector<ResourceLimit> limits;
    std::istringstream words{std::string(text)};
    for (ResourceLimit limit; words >> limit.name; limits.push_back(limit)) {
        if (!(words >> limit.value)) return fault(limit.name, " needs a whole number after it");
        if (const auto checked = check_limit(limit); !checked) return checked.error();
    }
    return limits;
}

std::optional<Stage> parse_stage(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, Stage>, 5> glslc_names{{{"tesscontrol", Stage::tess_control},
                                                                             {"intersect", Stage::intersection},
                                                                             {"tesseval", Stage::tess_evaluation},
                                                                             {"anyhit", Stage::any_hit},
                                                                             {"closest", Stage::closest_hit}}};
    for (const auto& [spelling, stage] : glslc_names) {
        if (name == spelling) return stage;
    }
    const auto stage = enum_from_name<Stage>(name);
    return stage ? stage : stage_with_extension(name);
}

std::string_view without_glsl_extension(std::string_view file_name) {
    return ends_with_any_case(file_name, ".glsl") ? file_name.substr(0, file_name.size() - 5) : file_name;
}

std::optional<Stage> stage_of_file(std::string_view file_name) {
    file_name = without_glsl_extension(file_name);
    const std::size_t dot = file_name.rfind('.');
    if (dot == std::string_view::npos) return std::nullopt;
    return stage_with_extension(lower_case(file_name.substr(dot + 1)));
}

}  // namespace shaderc_cook
