#include "support/project.hpp"

namespace shaderc_cook::test {
namespace {

class Hermetic : public Project {
protected:
    Hermetic() {
        for (const char* folder : {"here/", "there/deeper/"}) {
            box.write(concat(folder, "a.comp"),
                      compute("N + BASE", "#include \"base.glsl\"\n#extension GL_none : warn"));
            box.write(concat(folder, "base.glsl"), "#define BASE 1\n");
            box.write(concat(folder, "m.json"), R"({"matrix": {"N": [1, 2, 3, 4, 5, 6]}, "debug": "source",
                "programs": {"p": ["a.comp"]}, "header": "a.hpp", "embed": "a.cpp", "pack": "a.pack", "cacheDir": "cache"})");
        }
    }

    [[nodiscard]] Finished cook_in(const std::string& folder, Arguments options) const {
        options.insert(options.end(), {folder + "/m.json", "-o", "out", "--no-cache", "--no-manifest-files"});
        return box.tool(options);
    }
};

TEST_F(Hermetic, NoCacheWritesOutputsAndNothingElse) {
    const auto sources = box.snapshot("here");
    for (int round = 0; round < 2; ++round) EXPECT_TRUE(fails_with(cook_in("here", {}), 0, {"6 cooked"}));
    EXPECT_EQ(box.snapshot("here"), sources);
    EXPECT_FALSE(box.exists("out/.shaderc-cook"));
    EXPECT_TRUE(fails_with(cook_in("here", {"--cache-dir=x"}), 2, {"--no-cache"}));
}

TEST_F(Hermetic, ShardsPassTheirStagesOnInFilesThatAreTheSameAnywhere) {
    for (const std::string shard : {"1", "2"}) {
        const Finished saved = cook_in("here", {concat("--shard=", shard, "/2"), "--save-results", shard});
        EXPECT_TRUE(fails_with(saved, 0, {" cooked"}));
        EXPECT_THAT(saved.err, Not(HasSubstr("GL_none")));
        ASSERT_EQ(cook_in("there/deeper", {concat("--shard=", shard, "/2"), "--save-results=again", "-j1"}).status, 0);
        EXPECT_EQ(box.read("again"), box.read(shard));
    }
    EXPECT_FALSE(box.exists("out"));
    EXPECT_TRUE(fails_with(cook_in("there/deeper", {"--load-results=1", "--load-results=2"}), 0,
                           {"cook: 6 cached", "GL_none"}));
    const auto loaded = box.snapshot("out");
    box.remove("out");
    ASSERT_EQ(cook_in("here", {}).status, 0);
    EXPECT_EQ(box.snapshot("out"), loaded);
}

TEST_F(Hermetic, ResultsThatAreOutOfDateAreNotUsed) {
    ASSERT_EQ(cook_in("here", {"--save-results=all"}).status, 0);
    box.write("here/base.glsl", "#define BASE 2\n");
    EXPECT_TRUE(fails_with(cook_in("here", {"--load-results=all"}), 0, {"6 cooked"}));
}

TEST_F(Hermetic, ABadFileIsNamedAndNoneIsOverwritten) {
    ASSERT_EQ(cook_in("here", {"--save-results=all"}).status, 0);
    box.write("short", box.read("all").substr(0, 100));
    box.write("notes", "mine");
    EXPECT_TRUE(fails_with(cook_in("here", {"--load-results=short"}), 1, {"short: error", "cut short"}));
    EXPECT_TRUE(fails_with(cook_in("here", {"--load-results=notes"}), 1, {"notes: error", "did not write"}));
    EXPECT_TRUE(fails_with(cook_in("here", {"--save-results=notes"}), 2, {"would overwrite"}));
    EXPECT_EQ(box.read("notes"), "mine");
}

}  // namespace
}  // namespace shaderc_cook::test
