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

}  // namespace

Result<void> check_plain_name(std::string_view name) {
    if (name.empty() || name.starts_with('.') || name.starts_with('-') ||
        !std::all_of(name.begin(), name.end(), is_safe_in_name)) {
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
    for (const std::string_view step : split(*sample, '/')) {
        if (auto checked = check_plain_name(step); !checked) return checked;
    }
    return {};
}

Result<std::string> module_name(std::string_view source_name, const Family& family, std::size_t permutation) {
    std::vector<Define> unnamed = family.choices(permutation);
    std::string_view unnamed_variant = family.variant;
    if (family.name_template.empty())
        return concat(source_name, permutation_suffix(unnamed_variant, unnamed), module_suffix);

    const std::vector<Define> choices = unnamed;
    const std::string_view file = file_name_of(source_name);
    std::vector<std::string_view> keys{"file", "stem", "ext", "variant"};
    for (const Axis& axis : family.matrix) keys.emplace_back(axis.name);
    std::string problem;
    const auto value_of = [&](std::string_view key) -> std::string {
        if (key == "file") return std::string(file);
        if (key == "stem") return std::string(file.substr(0, file.rfind('.')));
        if (key == "ext") return std::string(file.substr(file.rfind('.') + 1));
        if (key == "variant") {
            unnamed_variant = {};
            return family.variant;
        }
        if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
            problem = concat("the name has an unknown placeholder {", key, "}; the nearest valid one is {",
                             nearest(key, keys), '}');
        }
        const auto is_named = [&](const Define& choice) { return choice.name == key; };
        std::erase_if(unnamed, is_named);
        const auto choice = std::find_if(choices.begin(), choices.end(), is_named);
        return choice == choices.end() ? "" : safe_value(choice->value);
    };
    std::string name = fill_in(family.name_template, value_of).value_or(std::string(module_suffix));
    name.insert(name.size() - module_suffix.size(), permutation_suffix(unnamed_variant, unnamed));
    for (const std::string_view step : split(name, '/')) {
        if (step.empty() || step == "." || step == "..")
            problem = concat("the name \"", name, "\" is not a path inside the output folder");
    }
    if (!problem.empty()) return Diagnostic{.message = problem};
    return join_path(folder_of(source_name), name);
}

}  // namespace shaderc_cook
