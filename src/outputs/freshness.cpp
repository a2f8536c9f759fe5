#include "outputs/freshness.hpp"

#include "platform/paths.hpp"

namespace shaderc_cook {
namespace {

std::string what_happened_to(const ProductInput& input, const Digest& now) {
    if (input.fingerprint == 0) return " appeared";
    return now == Digest{} ? " was removed" : " changed";
}

}  // namespace

std::uint32_t fingerprint_of(const Digest& digest) {
    return digest == Digest{} ? 0 : static_cast<std::uint32_t>(digest.low) | 1;
}

std::optional<std::string> why_stale(const Product* previous, std::string_view recipe, FileTable& files,
                                     PlannedPaths& planned) {
    if (previous == nullptr) return "not cooked before";
    if (previous->recipe != recipe) return "what it is made from changed";
    std::vector<FileState> states;
    states.reserve(previous->inputs.size());
    for (const ProductInput& input : previous->inputs) {
        const Digest& now = states.emplace_back(files.state(input.file)).digest;
        if (fingerprint_of(now) == input.fingerprint) continue;
        return clean_path(files.path(input.file)) + what_happened_to(input, now);
    }
    if (!states.empty() && digest_of_files(states) != previous->contents)
        return "an input changed, or a link among them";
    for (const ProductOutput& output : previous->outputs) {
        const Digest now = files.output_digest(output.file);
        if (now != output.digest) return files.path(output.file) + (now == Digest{} ? " is missing" : " was edited");
        if (files.was_link(output.file) && !planned.check_is_apart(files.path(output.file))) return "a link changed";
    }
    return std::nullopt;
}

}  // namespace shaderc_cook
