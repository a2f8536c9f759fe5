#include "workers/scheduler.hpp"

#include <gmock/gmock.h>

namespace shaderc_cook::test {
namespace {

using namespace std::chrono_literals;

std::vector<Task> many(std::size_t count, const std::string& version, bool is_optimized = false) {
    return std::vector<Task>(count, {0, version, 1, is_optimized});
}

/// What an idle worker would warm up for, beside one that is on its way for "450".
std::optional<std::string> second_workers_version(std::vector<Task> tasks, std::chrono::nanoseconds age = 0ms) {
    const WorkerState first{{"450"}};
    const WorkerState idle;
    const std::vector<const WorkerState*> pool{&first, &idle};
    return Scheduler(std::move(tasks)).version_to_warm(idle, pool, false, age);
}

TEST(Scheduler, GivesAWorkerTheDearestStageThatItIsWarmFor) {
    Scheduler scheduler({{0, "450", 10}, {1, "460", 99}, {2, "450", 30}, {3, "310 es", 20}});
    const WorkerState worker{{"450", "310 es"}};
    std::vector<std::size_t> order;
    while (const auto task = scheduler.next_for(worker, 0, 2)) order.push_back(task->id);
    EXPECT_THAT(order, testing::ElementsAre(2, 3, 0));
    scheduler.put_back({7, "460", 1});
    EXPECT_EQ(scheduler.take("460").value().id, 7U);
}

TEST(Scheduler, QueuesASecondStageOnlyBehindQuickOnesAndWhileManyAreLeft) {
    Scheduler scheduler(many(3, "450"));
    EXPECT_FALSE(scheduler.next_for({{"450"}, false}, 1, 2));
    EXPECT_FALSE(scheduler.next_for({{"450"}, true}, 2, 2));
    EXPECT_TRUE(scheduler.next_for({{"450"}, true}, 1, 2));
    EXPECT_FALSE(scheduler.next_for({{"450"}, true}, 1, 2));
}

TEST(Scheduler, QueuesMoreOnlyWhileThatIsASmallPartOfWhatIsLeft) {
    const WorkerState quick{{"450"}, true};
    EXPECT_TRUE(Scheduler(many(5000, "450")).next_for(quick, most_in_hand - 1, 2));
    EXPECT_FALSE(Scheduler(many(5000, "450")).next_for(quick, most_in_hand, 2));
    EXPECT_FALSE(Scheduler(many(5000, "450")).next_for(quick, 8, 64));
    EXPECT_FALSE(Scheduler(many(100, "450")).next_for(quick, 8, 2));
}

TEST(Scheduler, WarmsASecondWorkerOnlyForMoreWorkThanAWarmUp) {
    EXPECT_EQ(second_workers_version(many(8, "450")), std::nullopt);
    EXPECT_EQ(second_workers_version(many(9, "450")), "450");
    EXPECT_EQ(second_workers_version(many(2, "450", true)), "450");
    EXPECT_EQ(second_workers_version(many(2, "450"), 1s), "450");
    EXPECT_EQ(second_workers_version(many(1, "450", true), 1s), std::nullopt);
}

TEST(Scheduler, ServesAVersionThatNobodyHasFirst) {
    std::vector<Task> tasks = many(100, "450");
    tasks.push_back({1, "460"});
    EXPECT_EQ(second_workers_version(tasks), "460");
}

}  // namespace
}  // namespace shaderc_cook::test
