#include "plan/naming.hpp"

#include "outputs/output_kinds.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/path_strings.hpp"

namespace shaderc_cook {
namespace {

bool is_windows_device(std::string_view name) {
    const std::string stem = lower_case(name.substr(0, name.find('.')));
    const bool is_port = stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) && is_digit(stem[3]);
    return is_port || stem == "con" || stem == "prn" || stem == "aux" || stem == "nul";
}

/// Replaces each `{key}` with `value_of(key)`. Empty if a brace is unpaired.
template <class Lookup>
std::optional<std::string> fill_in(std::string_view pattern, Lookup value_of) {
    std::string text;
    for (std::size_t open = pattern.find('{'); open != std::string_view::npos; open = pattern.find('{')) {
        const std::size_t close = pattern.find('}', open);
        if (close == std::string_view::npos) return std::nullopt;
        const std::string value = value_of(pattern.substr(open + 1, close - open - 1));
        text += pattern.substr(0, open);
        pattern.remove_prefix(close + 1);
        // An empty value takes its separator along.
        if (value.empty() && !text.empty() && std::string_view("._-").find(text.back()) != std::string_view::npos) {
            text.pop_back();
        } else if (value.empty() && (text.empty() || text.back() == '/') && pattern.starts_with('/')) {
            pattern.remove_prefix(1);
        }
        text += value;
    }
    return text.append(pattern);
}

/// For {file}, {stem} and {ext}.
std::optional<std::string> part_of_file(std::string_view key, std::string_view file) {
    if (key == "file") return std::string(file);
    if (key == "stem") return std::string(file.substr(0, file.rfind('.')));
    if (key == "ext") return std::string(file.substr(file.rfind('.') + 1));
    return std::nullopt;
}

Result<void> check_stays_inside(std::string_view name) {
    for (const std::string_view step : split(name, '/')) {
        if (step.empty() || step == "." || step == "..")
            return fault("the name \"", name, "\" is not a path inside the output folder");
    }
    return {};
}

Result<void> check_plain_path(std::string_view path) {
    for (const std::string_view step : split(path, '/')) {
        if (auto checked = check_plain_name(step); !checked) return checked;
    }
    return {};
}

}  // namespace

Result<void> check_plain_name(std::string_view name) {
    if (name.empty() || name.starts_with('.') || name.starts_with('-') || !std::ranges::all_of(name, is_safe_in_name)) {
        return fault('"', name,
                     "\" cannot be part of a file name: use letters, digits and _, and after the start also - and .");
    }
    if (is_windows_device(name)) return fault('"', name, "\" is a device's name on Windows");
    return {};
}

Result<void> check_name_template(std::string_view name_template) {
    const auto sample = fill_in(name_template, [](std::string_view /*key*/) { return "x"; });
    if (!sample) return fault("the name's braces do not pair up");
    if (!name_template.ends_with(module_suffix)) return fault("the name must end in .spv");
    return check_plain_path(*sample);
}

Result<void> check_program_name(std::string_view name, bool is_template) {
    if (!is_template) return check_plain_path(name);
    const auto sample = program_name(name, "x/x.x");
    if (sample && *sample == name)
        return fault("with \"each\", the program's name needs {stem}, {file}, {ext} or {folder}");
    return sample ? check_plain_path(*sample) : sample.error();
}

Result<std::string> program_name(std::string_view name_template, std::string_view source_name) {
    std::optional<std::string> unknown;
    const auto name = fill_in(name_template, [&](std::string_view key) {
        const auto part =
            key == "folder" ? std::string(folder_of(source_name)) : part_of_file(key, file_name_of(source_name));
        if (!part) unknown = key;
        return part.value_or("");
    });
    if (!name) return fault("the name's braces do not pair up");
    if (unknown)
        return fault("the name has an unknown placeholder {", *unknown, "}; use {stem}, {file}, {ext} or {folder}");
    if (const auto checked = check_stays_inside(*name); !checked) return checked.error();
    return *name;
}

Result<std::string> module_name(std::string_view source_name, const Family& family, std::size_t permutation) {
    std::vector<Define> unnamed = family.choices(permutation);
    const std::string_view variant =
        family.entry ? "" : std::string_view(family.variant);  // Entry points share their module.
    std::string_view unnamed_variant = variant;
    if (family.name_template.empty())
        return concat(source_name, permutation_suffix(unnamed_variant, unnamed), module_suffix);

    const std::vector<Define> choices = unnamed;
    const std::string_view file = file_name_of(source_name);
    std::vector<std::string_view> keys{"file", "stem", "ext", "variant"};
    for (const Axis& axis : family.matrix) keys.emplace_back(axis.name);
    std::string problem;
    const auto value_of = [&](std::string_view key) -> std::string {
        if (auto part = part_of_file(key, file)) return *part;
        if (key == "variant") {
            unnamed_variant = {};
            return std::string(variant);
        }
        if (!std::ranges::contains(keys, key)) {
            problem = concat("the name has an unknown placeholder {", key, "}; the nearest valid one is {",
                             nearest(key, keys), '}');
        }
        const auto is_named = [&](const Define& choice) { return choice.name == key; };
        std::erase_if(unnamed, is_named);
        const auto choice = std::ranges::find_if(choices, is_named);
        return choice == choices.end() ? "" : safe_value(choice->value);
    };
    std::string name = fill_in(family.name_template, value_of).value_or(std::string(module_suffix));
    name.insert(name.size() - module_suffix.size(), permutation_suffix(unnamed_variant, unnamed));
    if (!problem.empty()) return Diagnostic{.message = problem};
    if (const auto checked = check_stays_inside(name); !checked) return checked.error();
    return join_path(folder_of(source_name), name);
}

}  // namespace shaderc_cook
