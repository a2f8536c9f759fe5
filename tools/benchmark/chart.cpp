#include "chart.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "runtime/strings.hpp"

namespace shaderc_cook::benchmark {
namespace {

constexpr int width = 800;
constexpr int row_height = 50;
constexpr int bar_start = 270;
constexpr double longest_bar = 330;

struct Match {
    const Measurement* ours;
    const Measurement* peer;
};

std::vector<Match> matches_in(const std::vector<Measurement>& measurements) {
    std::vector<Match> matches;
    for (const Measurement& measurement : measurements) {
        if (matches.empty() || matches.back().ours->row != measurement.row) {
            matches.push_back({&measurement, nullptr});
        } else if (matches.back().peer == nullptr || measurement.median_ms < matches.back().peer->median_ms) {
            matches.back().peer = &measurement;
        }
    }
    std::erase_if(matches, [](const Match& match) { return match.peer == nullptr; });
    return matches;
}

std::string figure(double value) {
    int decimals = value < 10 ? 1 : 0;
    if (value < 0.1) decimals = 3;
    std::ostringstream text;
    text << std::fixed << std::setprecision(decimals) << value;
    return text.str();
}

std::string label(double x, int y, std::string_view style, std::string_view text) {
    std::string svg = concat("<text x='", figure(x), "' y='", y, "' ", style, '>');
    for (const char c : text) svg += c == '<' || c == '&' ? concat("&#", static_cast<int>(c), ';') : std::string(1, c);
    return svg + "</text>\n";
}

std::string bar(const Measurement& measurement, double longest_ms, int y, std::string_view colour) {
    const double length = std::max(longest_bar * measurement.median_ms / longest_ms, 1.0);
    return concat("<rect x='", bar_start, "' y='", y, "' width='", figure(length), "' height='15' fill='", colour,
                  "'/>\n",
                  label(bar_start + length + 6, y + 12, "font-size='12'",
                        concat(figure(measurement.median_ms), " ms, ", measurement.contender)));
}

}  // namespace

std::string chart_of(const BenchmarkResult& result) {
    const std::vector<Match> matches = matches_in(result.measurements);
    const std::size_t height = (matches.size() + 1) * row_height;
    std::string svg = concat("<svg xmlns='http://www.w3.org/2000/svg' width='", width, "' height='", height,
                             "' font-family='sans-serif' font-size='13' fill='#1f2328'>\n"
                             "<rect width='100%' height='100%' fill='#fff'/>\n",
                             label(12, 26, "font-weight='bold'", result.name));
    int y = row_height;
    for (const auto& [ours, peer] : matches) {
        const double longest = std::max(ours->median_ms, peer->median_ms);
        append(svg, label(12, y + 12, "", ours->row),
               label(12, y + 29, "font-weight='bold'", figure(peer->median_ms / ours->median_ms) + "x as fast"),
               bar(*ours, longest, y, "#1a7f37"), bar(*peer, longest, y + 17, "#afb8c1"));
        y += row_height;
    }
    return svg + "</svg>\n";
}

}  // namespace shaderc_cook::benchmark
