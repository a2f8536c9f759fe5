#include "plan/permutation_search.hpp"

#include <random>

#include "runtime/bindings.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

std::vector<Axis> switches(std::size_t count) { return {count, Axis{"A", {"0", "1"}}}; }

Result<std::vector<Picks>> search_all(const std::vector<Axis>& axes, const std::vector<Ban>& bans) {
    return search_permutations(axes, bans, {Picks(axes.size(), any_value)});
}

std::vector<Picks> by_trying_each(const std::vector<Axis>& axes, const std::vector<Ban>& bans,
                                  const std::vector<Picks>& starts) {
    std::vector<Picks> all(1);
    for (const Axis& axis : axes) {
        for (const Picks& shorter : std::exchange(all, {})) {
            for (std::uint32_t value = 0; value < axis.values.size(); ++value)
                all.emplace_back(shorter).push_back(value);
        }
    }
    std::erase_if(all, [&](const Picks& picks) {
        const auto holds = [&](const Term& term) { return std::ranges::contains(term.values, picks[term.axis]); };
        const auto forbids = [&](const Ban& ban) { return std::ranges::all_of(ban, holds); };
        const auto leads_here = [&](const Picks& start) {
            return std::equal(start.begin(), start.end(), picks.begin(),
                              [](auto a, auto b) { return a == any_value || a == b; });
        };
        return std::ranges::any_of(bans, forbids) || std::ranges::none_of(starts, leads_here);
    });
    return all;
}

TEST(PermutationSearch, FindsWhatTryingEachCombinationFinds) {
    std::mt19937 random(setting("SEED", 1));
    const auto below = [&](std::size_t end) { return static_cast<std::uint32_t>(random() % end); };
    for (unsigned round = 0; round < setting("STEPS", 500); ++round) {
        std::vector<Axis> axes(1 + below(6));
        for (Axis& axis : axes) axis.values.resize(1 + below(3));
        std::vector<Ban> bans(below(7));
        std::vector<Picks> starts(1 + below(4), Picks(axes.size(), any_value));
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            const std::size_t count = axes[axis].values.size();
            for (Ban& ban : bans) {
                if (below(2) != 0) continue;
                ban.push_back({axis, {below(count)}});
                add_unique(ban.back().values, below(count));
            }
            if (below(4) != 0) continue;
            for (Picks& start : starts) start[axis] = below(count);
        }
        ASSERT_EQ(*search_permutations(axes, bans, starts), by_trying_each(axes, bans, starts)) << "round " << round;
    }
}

TEST(PermutationSearch, ADeadEndAtTheLastAxisIsSeenAtOnce) {
    std::vector<Ban> bans;
    for (std::size_t axis = 0; axis < 99; ++axis) bans.push_back({{axis, {1}}, {99, {0, 1}}});
    EXPECT_EQ(search_all(switches(100), bans)->size(), 2U);
}

TEST(PermutationSearch, GivesUpOnTooManyAndOnTheHopeless) {
    EXPECT_EQ(search_all(switches(60), {{{0, {0}}}})->size(), max_permutations + 1);

    // Sixteen pigeons in fifteen holes.
    const std::vector<Axis> pigeons(16, Axis{"P", std::vector<std::optional<std::string>>(15)});
    std::vector<Ban> bans;
    for (std::size_t pair = 0; pair < std::size_t{16} * 16; ++pair) {
        for (std::uint32_t hole = 0; hole < 15 && pair / 16 < pair % 16; ++hole)
            bans.push_back({{pair / 16, {hole}}, {pair % 16, {hole}}});
    }
    const auto hopeless = search_all(pigeons, bans);
    ASSERT_FALSE(hopeless);
    EXPECT_THAT(hopeless.error().message, HasSubstr("list them"));
}

}  // namespace
}  // namespace shaderc_cook::test
