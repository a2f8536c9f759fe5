#include "runtime/name_parts.hpp"

#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {
namespace {

/// Text that had to be changed or cut gets its hash, so that it still differs from its neighbours.
std::string safe_text(std::string_view text, std::size_t longest) {
    std::string safe(text.substr(0, longest));
    std::replace_if(safe.begin(), safe.end(), [](char c) { return !is_safe_in_name(c); }, '_');
    return safe == text ? safe : concat(safe, '_', to_hex(hash_of_bytes(text)).substr(4));
}

}  // namespace

std::string safe_value(std::string_view value) { return safe_text(value, 32); }

std::string permutation_suffix(std::string_view variant, std::span<const Define> choices) {
    constexpr std::size_t longest = 120;  // Leaves room for the source's name and ".spv.reflection.json" in 255 bytes.
    std::string suffix = variant.empty() ? "" : concat('.', variant);
    for (const Define& choice : choices)
        append(suffix, '.', choice.name, choice.value.empty() ? "" : "-", safe_value(choice.value));
    return safe_text(suffix, longest);
}

std::string entry_infix(const std::string& entry_point, std::optional<Stage> stage) {
    return permutation_suffix(stage ? concat(entry_point, '.', *stage) : entry_point, {});
}

std::array<std::string, 3> possible_infixes(const std::string& entry_point, Stage stage) {
    return {"", entry_infix(entry_point, {}), entry_infix(entry_point, stage)};
}

}  // namespace shaderc_cook
