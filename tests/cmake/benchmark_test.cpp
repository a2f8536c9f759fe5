#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

TEST(Benchmark, ComparesOnlyResultsOfOneWorkload) {
    const Sandbox box;
    const auto measure = [&](const char* file, const char* seed) {
        return box.run({SHADERC_COOK_BENCHMARK, "--rows=clean", "--stages=2", "--rounds=0", "--name=nightly", "--save",
                        file, "--seed", seed});
    };
    ASSERT_TRUE(fails_with(measure("a.json", "1"), 0, {}));
    ASSERT_EQ(measure("b.json", "1").status, 0);
    ASSERT_EQ(measure("c.json", "2").status, 0);
    EXPECT_THAT(box.run({SHADERC_COOK_BENCHMARK, "--compare", "a.json", "b.json"}).out, HasSubstr("batched"));
    EXPECT_TRUE(fails_with(box.run({SHADERC_COOK_BENCHMARK, "--compare", "a.json", "c.json"}), 1,
                           {"cannot be compared", "seed 1 -> 2", "tree plain: contents"}));
}

TEST(Benchmark, DrawsEachRowThatHasAPeer) {
    const Sandbox box;
    ASSERT_TRUE(fails_with(
        box.run({SHADERC_COOK_BENCHMARK, "--tool", tool_path, "--rows=clean,define,axes,no-change,worker,cmake,remote",
                 "--stages=2", "--rounds=0", "--name=R&D <1>", "--save", "a.json"}),
        0, {}));
    box.write("chart.svg", box.run({SHADERC_COOK_BENCHMARK, "--chart", "a.json"}).out);
    const std::string texts =
        box.run({"python3", "-c",
                 "import xml.etree.ElementTree as t; print(*t.parse('chart.svg').getroot().itertext())"})
            .out;
    for (const char* text : {"R&D <1>", "clean cook, 2 stages", "ms, batched", "a new define", "axes ignored",
                             "ms, Ninja", "a new process", "CMake and Ninja, one edit", "all remote hits"})
        EXPECT_THAT(texts, HasSubstr(text));
    EXPECT_THAT(texts, testing::Not(HasSubstr("cache restored")));
}

}  // namespace
}  // namespace shaderc_cook::test
