#include "cli/repeated_diagnostics.hpp"

#include <map>

#include "runtime/path_strings.hpp"
#include "runtime/strings.hpp"
#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {
namespace {

using Struck = std::vector<const Outcome*>;

/// As ", all with FOG=1 and no SHADOWS", or nothing.
std::string common_choices(const Struck& struck) {
    Choices common = struck[0]->choices;
    for (const Outcome* outcome : struck) {
        const Choices& own = outcome->choices;
        if (own.variant != common.variant) common.variant.clear();
        std::erase_if(common.defines,
                      [&](const Define& define) { return !std::ranges::contains(own.defines, define); });
        std::erase_if(common.undefined,
                      [&](const std::string& name) { return !std::ranges::contains(own.undefined, name); });
    }
    std::vector<std::string> parts;
    if (!common.variant.empty()) parts.push_back("the variant " + common.variant);
    for (const Define& define : common.defines) parts.push_back(concat(define.name, '=', define.value));
    for (const std::string& name : common.undefined) parts.push_back("no " + name);
    return parts.empty() || struck.size() == 1 ? "" : ", all with " + join(parts, ", ");
}

Diagnostic note_on(const Struck& struck) {
    const Outcome& first = *struck[0];
    return {is_absolute(first.source) ? first.source : "", 0,
            concat("while making ", first.output,
                   struck.size() == 1 ? "" : " and " + counted(struck.size() - 1, "other"), common_choices(struck)),
            Severity::note};
}

}  // namespace

void print_diagnostics(const std::vector<Outcome>& outcomes, Console& console) {
    std::map<std::string, Struck> struck_by;
    std::vector<std::pair<const Diagnostic*, const Struck*>> in_order;
    for (const Outcome& outcome : outcomes) {
        for (const Diagnostic& diagnostic : outcome.diagnostics) {
            Struck& struck = struck_by[encoded(diagnostic)];
            if (struck.empty()) in_order.emplace_back(&diagnostic, &struck);
            if (struck.empty() || struck.back() != &outcome) struck.push_back(&outcome);
        }
    }
    if (in_order.empty()) return;
    std::map<std::string_view, std::size_t> outputs_of_source;
    for (const Outcome& outcome : outcomes) ++outputs_of_source[outcome.source];

    for (std::size_t i = 0; i < in_order.size(); ++i) {
        const auto [diagnostic, struck] = in_order[i];
        console.diagnose(*diagnostic);
        if (i + 1 < in_order.size() && *in_order[i + 1].second == *struck) continue;
        const Outcome& first = *struck->front();
        const bool is_plain =
            struck->size() == 1 && outputs_of_source[first.source] == 1 && first.diagnostics[0].file == first.source;
        if (!is_plain && !first.source.empty()) console.diagnose(note_on(*struck));
    }
}

}  // namespace shaderc_cook
