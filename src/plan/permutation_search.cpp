#include "plan/permutation_search.hpp"

#include <algorithm>

#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

/// Depth first. Once all but one of a ban's terms hold, the last term's values are struck off, and the axis with the
/// fewest values left goes next. So a dead end shows at once, in whatever order the axes were named.
class Search {
public:
    Search(std::span<const Axis> axes, std::span<const Ban> bans)
        : bans_(bans), terms_met_(bans.size()), picks_(axes.size(), any_value), axes_(axes.size()) {
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            const std::size_t count = axes[axis].values.size();
            axes_[axis] = {std::vector<std::uint32_t>(count), std::vector<std::vector<std::size_t>>(count), count};
        }
        for (std::size_t ban = 0; ban < bans.size(); ++ban) {
            for (const Term& term : bans[ban]) {
                axes_[term.axis].is_constrained = true;
                for (const std::uint32_t value : term.values) axes_[term.axis].bans_by_value[value].push_back(ban);
            }
            if (bans[ban].size() == 1) strike_last_term(ban);
        }
    }

    /// Keeps the axes before `axis` as they are picked, takes the others from `start`, and tries all that it leaves
    /// open.
    void complete(const Picks& start, std::size_t axis = 0) {
        while (axis < start.size() && start[axis] == any_value) ++axis;
        if (axis == start.size()) return branch();
        with_pick(axis, start[axis], [&] { complete(start, axis + 1); });
    }

    /// About a tenth of a second, and a little more for each permutation that was found.
    [[nodiscard]] bool is_hopeless() const { return steps_ > 50'000'000 + 2'000 * std::uint64_t{found.size()}; }
    [[nodiscard]] bool must_stop() const { return found.size() > max_permutations || is_hopeless(); }

    std::vector<Picks> found;

private:
    struct AxisState {
        std::vector<std::uint32_t> strikes{};  ///< By value.
        std::vector<std::vector<std::size_t>> bans_by_value{};
        std::size_t values_left = 0;
        bool is_constrained = false;
    };

    void branch() {
        // Free axes go last, so that they multiply no dead end.
        const auto rank = [&](std::size_t axis) {
            return std::pair(!axes_[axis].is_constrained, axes_[axis].values_left);
        };
        std::optional<std::size_t> next;
        for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
            if (picks_[axis] == any_value && (!next || rank(axis) < rank(*next))) next = axis;
        }
        steps_ += axes_.size();
        if (!next) return found.push_back(picks_);
        for (std::uint32_t value = 0; value < axes_[*next].strikes.size() && !must_stop(); ++value)
            with_pick(*next, value, [&] { branch(); });
    }

    template <class Step>
    void with_pick(std::size_t axis, std::uint32_t value, Step go_on) {
        ++steps_;
        if (axes_[axis].strikes[value] != 0) return;
        const std::vector<std::size_t>& touched = axes_[axis].bans_by_value[value];
        const std::size_t mark = struck_.size();
        picks_[axis] = value;
        steps_ += touched.size();
        for (const std::size_t ban : touched) {
            if (++terms_met_[ban] + 1 == bans_[ban].size()) strike_last_term(ban);
        }
        go_on();
        for (const std::size_t ban : touched) --terms_met_[ban];
        for (; struck_.size() > mark; struck_.pop_back()) {
            AxisState& other = axes_[struck_.back().first];
            if (--other.strikes[struck_.back().second] == 0) ++other.values_left;
        }
        picks_[axis] = any_value;
    }

    void strike_last_term(std::size_t ban) {
        for (const Term& term : bans_[ban]) {
            ++steps_;
            if (picks_[term.axis] != any_value) continue;
            steps_ += term.values.size();
            for (const std::uint32_t value : term.values) {
                if (axes_[term.axis].strikes[value]++ == 0) --axes_[term.axis].values_left;
                struck_.emplace_back(term.axis, value);
            }
        }
    }

    std::span<const Ban> bans_;
    std::vector<std::size_t> terms_met_;  ///< By ban.
    Picks picks_;
    std::vector<AxisState> axes_;
    std::vector<std::pair<std::size_t, std::uint32_t>> struck_;  ///< Axis and value, for undoing.
    std::uint64_t steps_ = 0;
};

}  // namespace

Result<std::vector<Picks>> search_permutations(std::span<const Axis> axes, std::span<const Ban> bans,
                                               std::vector<Picks> starts) {
    if (axes.size() > max_searched_axes) return fault("more than the limit of ", max_searched_axes, " axes");
    if (std::ranges::any_of(bans, [](const Ban& ban) { return ban.empty(); })) return std::vector<Picks>{};
    std::sort(starts.begin(), starts.end());
    starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
    Search search(axes, bans);
    for (const Picks& start : starts) {
        if (!search.must_stop()) search.complete(start);
    }
    if (search.is_hopeless())
        return fault(
            "\"matrixExclude\" leaves too few combinations among too many to search; list them in \"permutations\"");
    std::sort(search.found.begin(), search.found.end());
    return std::move(search.found);
}

}  // namespace shaderc_cook
