#include "platform/worker_process.hpp"

#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

std::string next_from(const WorkerProcess& worker) {
    for (;; WorkerProcess::wait_for_news(std::chrono::milliseconds(10))) {
        const auto message = worker.receive();
        if (message)
            return *message ? concat((*message)->is_note ? "note: " : "", (*message)->bytes) : message->error().message;
    }
}

TEST(WorkerProcess, AnswersInOrderAndSaysHowItDied) {
    const WorkerProcess worker = *WorkerProcess::start({"--remember"});
    const std::string large(std::size_t{3} << 20, 'x');  // More than a pipe holds, in both directions at once.
    for (const std::string& request : Strings{"note", large, large, "exit"}) worker.send(request);
    EXPECT_EQ(next_from(worker), "note: noted");
    EXPECT_EQ(next_from(worker), "note");
    EXPECT_TRUE(next_from(worker) == "note" + large);
    EXPECT_TRUE(next_from(worker) == "note" + large + large);
    EXPECT_EQ(next_from(worker), "stopped with exit status 9");
}

#ifdef __linux__
TEST(WorkerProcess, ACopyKnowsWhatTheOriginalDidAndOutlivesIt) {
    std::optional<WorkerProcess> original = *WorkerProcess::start({"--remember"});
    original->send("a");
    const std::optional<WorkerProcess> copy = original->copy();
    ASSERT_TRUE(copy);
    original->send("b");
    EXPECT_EQ(next_from(*copy), "");
    EXPECT_EQ(next_from(*original), "a");
    EXPECT_EQ(next_from(*original), "ab");
    original.reset();
    copy->send("c");
    EXPECT_EQ(next_from(*copy), "ac");
    EXPECT_GT(copy->memory_in_use(), 0U);
}
#endif

}  // namespace
}  // namespace shaderc_cook::test
