#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

class Check : public testing::Test {
protected:
    Check() {
        box.write("src/a.comp", compute("1"));
        box.write("src/b.comp", compute("2"));
        box.write(
            "shaderc-cook.json",
            R"({"sources": ["src"], "output": "out", "header": "gen/types.hpp", "programs": {"p": ["src/a.comp"]}})");
        box.cook({});
    }

    /// Runs --check with the record and as a fresh clone would, and expects it to write nothing.
    void expect_findings(const Strings& phrases) const {
        for (const char* cache : {"out/.shaderc-cook", "no-cache"}) {
            const auto before = std::pair(box.stamps("."), box.stamps("out/.shaderc-cook"));
            EXPECT_TRUE(fails_with(box.tool({"--check", "--cache-dir", cache}), phrases.empty() ? 0 : 1, phrases))
                << cache;
            EXPECT_EQ(std::pair(box.stamps("."), box.stamps("out/.shaderc-cook")), before);
            EXPECT_FALSE(box.exists("no-cache"));
        }
    }

    Sandbox box;
};

TEST_F(Check, PassesOnCurrentOutputs) { expect_findings({}); }

TEST_F(Check, ListsStaleOutputsWithTheInterfaceDiff) {
    box.replace("src/a.comp", "int result;", "vec4 first; int result;");
    expect_findings({"out/a.comp.spv: error: stale", "Result.result: offset 0 -> 16",
                     "out/p.program.json: error: stale", "gen/types.hpp: error: stale"});
}

TEST_F(Check, ListsMissingAndEditedOutputs) {
    box.remove("out/a.comp.spv");
    box.replace("out/a.comp.spv.reflection.json", "\"set\": 0", "\"set\": 1");
    box.write("out/b.comp.spv", box.read("out/b.comp.spv") + "more");
    expect_findings({"out/a.comp.spv: error: missing", "a.comp.spv.reflection.json: error: edited",
                     "out/b.comp.spv: error: edited"});
}

TEST_F(Check, ListsOrphansUnlessTheFolderIsShared) {
    box.remove("src/b.comp");
    expect_findings({"out/b.comp.spv: error: orphaned", "out/b.comp.spv.reflection.json: error: orphaned"});
    box.cook({"--cache-dir=other"});
    expect_findings({"out/b.comp.spv: error: orphaned"});
    box.cook({"--check", "--shared-output"});
}

TEST_F(Check, LeavesOtherCompilersModulesAlone) {
    ASSERT_EQ(box.run({"glslc", "src/a.comp", "-o", "out/theirs.spv"}).status, 0);
    box.cook({"reflect", "out/theirs.spv"});
    box.write("out/notes.program.json", "{}");
    expect_findings({});
}

TEST_F(Check, ListsAnOrphanWithNoSidecarIfThisCookMakesSuch) {
    box.cook({"src", "-o", "bare", "--no-reflect"});
    box.remove("src/b.comp");
    EXPECT_TRUE(fails_with(box.tool({"src", "-o", "bare", "--no-reflect", "--check"}), 1,
                           {"bare/b.comp.spv: error: orphaned"}));
}

}  // namespace
}  // namespace shaderc_cook::test
