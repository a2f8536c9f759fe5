#include "plan/source_finder.hpp"

#include "platform/paths.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {

std::string some_of(const std::vector<std::string>& names) {
    const std::size_t shown = std::min<std::size_t>(names.size(), 20);
    return concat(join(std::span(names).first(shown), ", "),
                  shown == names.size() ? "" : concat(" and ", names.size() - shown, " more"));
}

SourceFinder::SourceFinder(const Plan& plan) : plan_(plan) {
    for (const PlannedSource& source : plan.sources) by_path_.emplace(source.path, &source);
}

std::string SourceFinder::shown(const PlannedSource& source) const {
    return relative_path(source.path, folder_of(plan_.manifest.path));
}

std::vector<const PlannedSource*> SourceFinder::with_plain_name(const std::string& name) {
    for (const PlannedSource& source : by_name_.empty() ? std::span(plan_.sources) : std::span<const PlannedSource>{}) {
        if (by_path_.at(source.path) != &source) continue;
        const std::string path = lower_case(shown(source));
        for (const std::string_view key : std::set<std::string_view>{path, short_name_of(path), file_name_of(path),
                                                                     short_name_of(file_name_of(path))})
            by_name_[std::string(key)].push_back(&source);
    }
    const auto found = by_name_.find(lower_case(name.starts_with("./") ? name.substr(2) : name));
    return found == by_name_.end() ? std::vector<const PlannedSource*>{} : found->second;
}

Result<std::vector<const PlannedSource*>> SourceFinder::all(const std::string& pattern) {
    const auto exact = by_path_.find(absolute_path(pattern, folder_of(plan_.manifest.path)));
    if (exact != by_path_.end()) return std::vector{exact->second};
    std::vector<const PlannedSource*> found;
    if (has_wildcard(pattern) || pattern.ends_with('/')) {
        const auto glob = Glob::parse(pattern);
        if (!glob) return glob.error();
        for (const PlannedSource& source : plan_.sources) {
            const std::string name = shown(source);
            if (by_path_.at(source.path) == &source && (glob->matches(name) || glob->matches(short_name_of(name))))
                found.push_back(&source);
        }
    } else {
        found = with_plain_name(pattern);
    }
    if (!found.empty()) return found;
    std::vector<std::string> names;
    names.reserve(plan_.sources.size());
    for (const PlannedSource& source : plan_.sources) names.push_back(shown(source));
    return fault(pattern, " is not among the sources",
                 names.empty() ? ""
                               : concat("; the nearest is ",
                                        nearest(pattern, std::vector<std::string_view>(names.begin(), names.end()))));
}

Result<const PlannedSource*> SourceFinder::one(const std::string& pattern) {
    const auto found = all(pattern);
    if (!found) return found.error();
    if (found->size() == 1) return found->front();
    std::vector<std::string> names;
    for (const PlannedSource* source : *found) names.push_back(shown(*source));
    return fault(pattern, " could be any of ", some_of(names), "; give more of its path");
}

}  // namespace shaderc_cook
