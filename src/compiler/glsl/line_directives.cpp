#include "compiler/glsl/line_directives.hpp"

#include <charconv>

#include "runtime/strings.hpp"

namespace shaderc_cook {

std::vector<Renumbering> renumberings_in(std::string_view text) {
    std::vector<Renumbering> found(1);
    if (!text.contains("line")) return found;
    std::uint32_t next_line = 1;
    for (std::string_view line : split(text, '\n')) {
        ++next_line;
        line = trimmed(line);
        if (!line.starts_with('#')) continue;
        line = trimmed(line.substr(1));
        if (!line.starts_with("line")) continue;
        line = trimmed(line.substr(4));
        std::uint32_t number = 0;
        const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), number);
        Renumbering renumbering{next_line, error == std::errc{} ? std::optional(number) : std::nullopt,
                                found.back().name};
        line = trimmed(line.substr(std::min(line.find_first_of(" \t"), line.size())));
        if (line.starts_with('"')) {
            renumbering.name = line.substr(1, line.find('"', 1) - 1);
        } else if (!line.empty() && is_digit(line[0])) {
            renumbering.name = line.substr(0, line.find_first_not_of("0123456789"));
        }
        found.push_back(renumbering);
    }
    return found;
}

}  // namespace shaderc_cook
