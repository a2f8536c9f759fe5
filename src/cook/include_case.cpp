#include "cook/include_case.hpp"

#include "platform/files.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"
#include "runtime/text.hpp"

namespace shaderc_cook {
namespace {

/// The first directive among these files that has `name` in it; or else the stage as a whole.
Diagnostic place_of(std::string_view name, const StageRequest& request, std::span<const Probe> probes) {
    for (const Probe& probe : probes) {
        const std::string path = path_of(probe, request);
        const auto contents = read_file(path, max_source_bytes);
        const auto text = contents ? decode_text(contents->bytes) : contents.error();
        if (!text) continue;
        std::uint32_t number = 0;
        for (const std::string_view line : split(*text, '\n')) {
            ++number;
            const std::size_t keyword = trimmed(line).starts_with('#') ? line.find("include") : std::string_view::npos;
            if (line.find(name, keyword) != std::string_view::npos)
                return {clean_path(path), number, {}, Severity::warning, excerpt_of(*text, number)};
        }
    }
    return {request.source, 0, {}, Severity::warning};
}

}  // namespace

std::vector<Diagnostic> IncludeCaseCheck::warnings_for(const StageRequest& request, const std::vector<Probe>& probes) {
    std::vector<Diagnostic> warnings;
    const std::lock_guard lock(mutex_);
    for (std::size_t i = 1; i < probes.size(); ++i) {
        for (Probe step = probes[i]; !step.path.empty() && !is_root(step.path);
             step.path.resize(folder_of(step.path).size())) {
            const std::string_view name = file_name_of(step.path);
            const auto& on_disk = name == ".." ? std::nullopt : names_.other_spelling(path_of(step, request));
            if (!on_disk || stamp_of(path_of(probes[i], request)).kind != FileKind::regular) continue;
            Diagnostic warning = place_of(name, request, std::span(probes).first(i));
            warning.message =
                concat("the disk spells \"", name, "\" as \"", *on_disk, "\", so this #include will fail on Linux");
            if (!std::ranges::contains(warnings, warning)) warnings.push_back(std::move(warning));
        }
    }
    return warnings;
}

}  // namespace shaderc_cook
