#include "cook/glob.hpp"

#include "platform/paths.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

constexpr std::size_t max_pattern_length = 4096;

Result<std::vector<std::string>> expand_braces(std::string_view pattern) {
    std::vector<std::string> expanded;
    std::vector<std::string> pending{std::string(pattern)};
    while (!pending.empty()) {
        const std::string next = std::move(pending.back());
        pending.pop_back();
        const std::size_t close = next.find('}');
        const std::size_t open = next.rfind('{', close);
        if (close == std::string::npos && open == std::string::npos) {
            expanded.push_back(next);
        } else if (close == std::string::npos || open == std::string::npos) {
            return Diagnostic{.message = "the pattern's braces do not pair up"};
        } else {
            for (const std::string_view choice :
                 split(std::string_view(next).substr(open + 1, close - open - 1), ',')) {
                pending.push_back(concat(next.substr(0, open), choice, next.substr(close + 1)));
            }
        }
        if (expanded.size() + pending.size() > Glob::max_alternatives) {
            return Diagnostic{.message = concat("the pattern has more than ", Glob::max_alternatives, " alternatives")};
        }
    }
    return expanded;
}

bool steps_match(const std::vector<std::string>& steps, const std::vector<std::string_view>& names) {
    // On a mismatch, the latest `**` takes one more name. Earlier ones never need to.
    std::size_t step = 0;
    std::optional<std::pair<std::size_t, std::size_t>> retry;
    for (std::size_t name = 0; name < names.size();) {
        if (step < steps.size() && steps[step] == "**") {
            retry = {++step, name};
        } else if (step < steps.size() && name_matches(steps[step], std::string(names[name]))) {
            ++step;
            ++name;
        } else if (retry) {
            step = retry->first;
            name = ++retry->second;
        } else {
            return false;
        }
    }
    while (step < steps.size() && steps[step] == "**") ++step;
    return step == steps.size();
}

}  // namespace

std::string_view fixed_part_of(std::string_view pattern) {
    return has_wildcard(pattern) ? folder_of(pattern.substr(0, pattern.find_first_of(wildcards))) : pattern;
}

Result<Glob> Glob::parse(std::string_view pattern) {
    if (pattern.size() > max_pattern_length) {
        return Diagnostic{.message = concat("the pattern is longer than ", max_pattern_length, " characters")};
    }
    const auto expanded = expand_braces(pattern);
    if (!expanded) return expanded.error();
    Glob glob;
    for (const std::string& alternative : *expanded) {
        auto& steps = glob.alternatives_.emplace_back();
        if (alternative.find('/') == std::string::npos) steps.emplace_back("**");
        for (const std::string_view step : split(alternative, '/')) {
            if (!step.empty() && step != ".") steps.emplace_back(step);
        }
        if (alternative.ends_with('/')) steps.emplace_back("**");
    }
    return glob;
}

bool Glob::matches(std::string_view path) const {
    const std::vector<std::string_view> names = split(path, '/');
    return std::any_of(alternatives_.begin(), alternatives_.end(),
                       [&](const auto& steps) { return steps_match(steps, names); });
}

}  // namespace shaderc_cook
