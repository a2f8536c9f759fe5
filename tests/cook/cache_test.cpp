#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

using testing::Each;
using testing::Pair;

void write_checkout(const Sandbox& box, const std::string& top) {
    box.write(top + "/src/a.comp", compute("VALUE", "#include <value.glsl>\n#extension GL_EXT_unheard_of : enable"));
    box.write(top + "/src/b.comp", compute("2"));
    box.write(top + "/lib/value.glsl", "#define VALUE 1\n");
}

TEST(Cache, ServesAnotherCheckoutTheSameBytesAndWarnings) {
    const Sandbox box;
    write_checkout(box, "one");
    write_checkout(box, "deeper/two");
    box.cook({"one/src", "-Ione/lib", "-o", "out1", "-g", "-j1", "--cache-dir=cache"});
    const Finished hit = box.run({tool_path, box / "deeper/two/src", "-Ideeper/two/lib", "-o", "out2", "-g"},
                                 {"SHADERC_COOK_CACHE_DIR=cache"});
    EXPECT_THAT(hit.err, AllOf(HasSubstr("deeper/two/src/a.comp:3: warning:"), HasSubstr("2 cached")));
    EXPECT_FALSE(box.exists("out2/.shaderc-cook"));
    box.cook({"deeper/two/src", "-Ideeper/two/lib", "-o", "out3", "-g", "-j8"});
    EXPECT_EQ(box.snapshot("out2"), box.snapshot("out1"));
    EXPECT_EQ(box.snapshot("out3"), box.snapshot("out1"));
}

TEST(Cache, TakesADamagedEntryForAMiss) {
    const Sandbox box;
    write_checkout(box, "p");
    const Arguments arguments{"p/src", "-Ip/lib", "-o", "out", "--cache-dir=cache", "-O"};
    box.cook(arguments);
    const auto clean = box.snapshot("out");
    for (auto [name, bytes] : box.snapshot("cache")) {
        bytes[bytes.size() / 2] ^= 1;
        box.write("cache/" + name, bytes);
    }
    box.remove("out");
    EXPECT_THAT(statuses(box, arguments), Each(Pair(testing::_, "cooked")));
    EXPECT_EQ(box.snapshot("out"), clean);
}

TEST(Cache, NeverFailsACook) {
    const Sandbox box;
    write_checkout(box, "p");
    box.write("cache", "a file in its place");
    EXPECT_THAT(box.cook({"p/src", "-Ip/lib", "-o", "out", "--cache-dir=cache"}).err,
                HasSubstr("warning: the cache was not updated"));
    EXPECT_EQ(names_in(box, "out").size(), 4U);
}

TEST(Cache, IsBoundedAndCanBeCleared) {
    const Sandbox box;
    box.write("big.comp", compute("N", concat("// ", std::string(180'000, 'x'))));
    box.write("cache/mine.txt", "not the tool's");
    box.write("shaderc-cook.json",
              R"({"output": "out", "cacheDir": "cache", "debug": true, "matrix": {"N": [1, 2, 3, 4, 5, 6, 7, 8]}})");
    box.cook({"--cache-size=1"});
    // Four of the results. They fit beside any number of the small entries that lead to them, which come in no fixed
    // order.
    EXPECT_THAT(box.cook({"cache", "stats"}).out, testing::ContainsRegex("size     7.. KiB"));
    box.cook({"cache", "clear", "--cache-dir=cache"});
    EXPECT_THAT(box.cook({"cache", "stats"}).out, HasSubstr("entries  0\n"));
    EXPECT_TRUE(box.exists("cache/mine.txt"));
    EXPECT_FALSE(box.exists("cache/.gitignore"));
}

// Enough stages for the steps that run on several threads. .ci/release runs this under ThreadSanitizer.
TEST(CookThreads, RestoreSkipCheckAndVerifyAgree) {
    const Sandbox box;
    box.write("src/value.glsl", "#define VALUE 1\n");
    for (int i = 0; i < 160; ++i)
        box.write(concat("src/", i % 5, '/', i, ".comp"), compute(concat("VALUE + ", i), "#include <value.glsl>"));
    const auto cook_into = [&](const char* output, const char* mode) {
        return box.cook({"src", "-Isrc", "-j4", "--cache-dir=cache", "-o", output, mode}).err;
    };
    EXPECT_THAT(cook_into("first", "-O0"), HasSubstr("160 cooked"));
    EXPECT_THAT(cook_into("second", "-O0"), HasSubstr("160 cached"));
    EXPECT_THAT(cook_into("second", "-O0"), HasSubstr("160 skipped"));
    EXPECT_THAT(cook_into("second", "--check"), HasSubstr("all up to date"));
    EXPECT_THAT(box.cook({"verify", "second"}).err, HasSubstr("160 verified"));
    EXPECT_TRUE(box.snapshot("first") == box.snapshot("second"));
}

TEST(Cache, MergedShardsLeaveOnlyLinking) {
    const Sandbox box;
    box.write("a.comp", compute("N + VALUE", "#include \"value.glsl\""));
    box.write("value.glsl", "#define VALUE 1\n");
    box.write("shaderc-cook.json", R"({"matrix": {"N": [1, 2, 3, 4, 5, 6, 7, 8, 9]}, "programs": {"p": ["a.comp"]}})");
    std::size_t cooked = 0;
    for (const char* shard : {"1", "2", "3"}) {
        cooked += statuses(box, {"-o", concat("out", shard), concat("--shard=", shard, "/3")}).size();
        EXPECT_THAT(names_in(box, concat("out", shard), ".program.json"), IsEmpty());
        for (const auto& [name, bytes] : box.snapshot(concat("out", shard, "/.shaderc-cook")))
            box.write("merged/" + name, bytes);
    }
    EXPECT_EQ(cooked, 9U);
    EXPECT_THAT(box.cook({"-o", "out", "--cache-dir=merged"}).err, HasSubstr(" 9 cached, 9 programs linked"));
}

}  // namespace
}  // namespace shaderc_cook::test
