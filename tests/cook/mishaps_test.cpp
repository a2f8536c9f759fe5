#include <csignal>
#include <deque>
#include <random>

#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

void write_many_stages(const Sandbox& box, int version) {
    box.write("src/value.glsl", concat("#define VALUE ", version, '\n'));
    for (int i = 0; i < 40; ++i)
        box.write(concat("src/", i % 4, '/', i, ".comp"), compute(concat("VALUE + ", i), "#include \"../value.glsl\""));
}

TEST(Mishaps, AKillAtAnyMomentLeavesNothingTornOrStale) {
    const Sandbox box;
    std::array<std::map<std::string, std::string>, 2> clean;
    for (const std::size_t version : {0U, 1U}) {
        write_many_stages(box, static_cast<int>(version));
        box.cook({"src", "-o", concat("clean", version)});
        clean.at(version) = box.snapshot(concat("clean", version));
    }
    // How long a cook takes on this machine, from the cache and by compiling, so that kills fall all through one.
    std::array<std::chrono::microseconds, 2> durations{};
    for (const std::size_t compiles : {1U, 0U}) {
        const auto start = std::chrono::steady_clock::now();
        box.cook({"src", "-o", concat("timed", compiles), "--cache-dir=cache"});
        durations.at(compiles) =
            std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start);
    }
    std::mt19937 random(setting("SEED", 1));
    for (unsigned kills = 0, round = 1; kills < setting("KILLS", 12); ++round) {
        box.write("src/value.glsl", concat("#define VALUE ", round % 2, '\n'));
        const bool compiles = random() % 2 == 0;
        Process cook({tool_path, "src", "-o", "out", compiles ? "--force" : "-q"}, box.root());
        std::this_thread::sleep_for(
            std::chrono::microseconds(random() % static_cast<unsigned>(durations.at(compiles ? 1 : 0).count())));
        const int kill = 9;  // SIGKILL, which Windows' headers do not name.
        cook.signal(random() % 4 == 0 ? SIGINT : kill);
        if (cook.wait().status != 0) ++kills;
        ASSERT_TRUE(eventually([&] { return !has_workers_left(cook); }));
        for (const auto& [name, bytes] : box.snapshot("out")) {
            ASSERT_TRUE(name.ends_with(".tmp") || bytes == clean[0].at(name) || bytes == clean[1].at(name)) << name;
        }
        const std::size_t version = random() % 2;
        box.write("src/value.glsl", concat("#define VALUE ", version, '\n'));
        box.cook({"src", "-o", "out"});
        ASSERT_TRUE(box.snapshot("out") == clean.at(version)) << "round " << round;
    }
}

TEST(Mishaps, SeveralCooksCanShareAFolder) {
    const Sandbox box;
    write_many_stages(box, 0);
    box.cook({"src", "-o", "clean"});
    std::deque<Process> cooks;
    for (const char* option : {"-q", "--force", "--shard=1/2", "--shard=2/2"})
        cooks.emplace_back(Arguments{tool_path, "src", "-o", "out", option}, box.root());
    for (Process& cook : cooks) EXPECT_TRUE(fails_with(cook.wait(), 0, {}));
    EXPECT_TRUE(box.snapshot("out") == box.snapshot("clean"));
    EXPECT_THAT(box.cook({"src", "-o", "out"}).err, HasSubstr(" 40 skipped"));
}

}  // namespace
}  // namespace shaderc_cook::test
