#include "plan/glob.hpp"

#include "plan/name_pattern.hpp"
#include "runtime/path_strings.hpp"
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

std::string start_anchor(std::string_view name, std::size_t length) { return '<' + lower_case(name.substr(0, length)); }

std::string end_anchor(std::string_view name, std::size_t length) {
    return '>' + lower_case(name.substr(name.size() - length));
}

std::vector<std::string> anchors_of(const std::vector<std::string>& steps) {
    std::vector<std::string> anchors;
    for (const std::string& step : steps) {
        const std::size_t start = std::min(step.find_first_of("*?[\\"), step.size());
        const std::size_t end = step.size() - (step.find_last_of("*?]\\") + 1);
        if (start != 0) anchors.push_back(start_anchor(step, start));
        if (end != 0) anchors.push_back(end_anchor(step, end));
    }
    return anchors;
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
        if (!alternative.contains('/')) steps.emplace_back("**");
        for (const std::string_view step : split(alternative, '/')) {
            if (!step.empty() && step != ".") steps.emplace_back(step);
        }
        if (alternative.ends_with('/')) steps.emplace_back("**");
    }
    return glob;
}

bool Glob::matches(std::string_view path) const {
    const std::vector<std::string_view> names = split(path, '/');
    return std::ranges::any_of(alternatives_, [&](const auto& steps) { return steps_match(steps, names); });
}

GlobSet::GlobSet(std::vector<const Glob*> globs) : globs_(std::move(globs)) {
    std::unordered_map<std::string, std::size_t> uses;
    for (const Glob* glob : globs_) {
        for (const auto& steps : glob->alternatives_) {
            for (const std::string& anchor : anchors_of(steps)) ++uses[anchor];
        }
    }
    for (std::size_t position = 0; position < globs_.size(); ++position) {
        for (const auto& steps : globs_[position]->alternatives_) {
            std::string rarest;
            for (const std::string& anchor : anchors_of(steps)) {
                if (rarest.empty() || uses[anchor] < uses[rarest]) rarest = anchor;
            }
            if (!rarest.empty()) anchor_lengths_.insert(rarest.size() - 1);
            by_anchor_[rarest].push_back(position);
        }
    }
}

std::vector<std::size_t> GlobSet::matching(std::string_view path) const {
    std::vector<std::size_t> found;
    const auto add_those_under = [&](const std::string& anchor) {
        const auto filed = by_anchor_.find(anchor);
        if (filed != by_anchor_.end()) found.insert(found.end(), filed->second.begin(), filed->second.end());
    };
    add_those_under("");
    for (const std::string_view name : split(path, '/')) {
        for (const std::size_t length : anchor_lengths_) {
            if (length > name.size()) break;
            add_those_under(start_anchor(name, length));
            add_those_under(end_anchor(name, length));
        }
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    std::erase_if(found, [&](std::size_t position) { return !globs_[position]->matches(path); });
    return found;
}

}  // namespace shaderc_cook
