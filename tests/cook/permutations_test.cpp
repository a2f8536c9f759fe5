#include "shaderc_cook/permutations.hpp"

#include "support/project.hpp"

namespace shaderc_cook::test {
namespace {

class Permutations : public Project {
protected:
    Permutations() { box.write("a.comp", compute("1")); }

    [[nodiscard]] Strings modules() const { return names_in(box, "out", ".spv"); }
};

TEST_F(Permutations, ExclusionsAddUpAcrossLayersAndSeeFixedDefines) {
    box.write("b.comp", compute("1"));
    EXPECT_TRUE(cooks(R"("matrix": {"UV": [0, 1], "MAP": [null, 1, 2]}, "matrixExclude": [{"UV": 0, "MAP": [1, 2]}],
        "rules": [{"match": "a.*", "matrixExclude": [{"MAP": null, "UV": true}]}, {"match": "b.*", "defines": {"UV": 0}}])"));
    EXPECT_THAT(modules(),
                ElementsAre("a.comp.MAP-1.UV-1.spv", "a.comp.MAP-2.UV-1.spv", "a.comp.UV-0.spv", "b.comp.spv"));
    EXPECT_TRUE(fails_with(cook_with(R"("matrix": {"FOG": [0, 1]}, "matrixExclude": [{"FGO": 0}])"), 2,
                           {"matrixExclude[0].FGO", "the nearest is FOG"}));
    EXPECT_TRUE(fails_with(cook_with(R"("matrix": {"FOG": [0, 1]}, "matrixExclude": [{"FOG": 2}])"), 2,
                           {"gives FOG the value 2"}));
}

TEST_F(Permutations, TheLimitCountsWhatIsLeft) {
    Strings axes;
    Strings pairs;
    for (int a = 0; a < 24; ++a) {
        axes.push_back(concat("\"A", a, "\": [null, 1]"));
        for (int b = 0; b < a; ++b) pairs.push_back(concat("{\"A", a, "\": 1, \"A", b, "\": 1}"));
    }
    const std::string matrix = concat(R"("matrix": {)", join(axes, ","), R"(}, "matrixExclude": [)");
    EXPECT_TRUE(cooks(concat(matrix, join(pairs, ","), ']')));
    EXPECT_EQ(modules().size(), 25U);
    EXPECT_TRUE(fails_with(cook_with(concat(matrix, pairs[0], ']')), 2, {"more than the limit of 250000"}));
}

TEST_F(Permutations, AListIsNamedIndexedAndNarrowedLikeAMatrix) {
    const std::string keys =
        R"("matrix": {"Q": [0, 1], "UV": [7]}, "permutations": [{"UV": 1}, {"FOG": 1, "UV": "1"}, {"UV": 1}], "programs": {"a": ["a.comp"]})";
    EXPECT_TRUE(cooks(keys));
    EXPECT_THAT(modules(), ElementsAre("a.comp.FOG-1.Q-0.UV-1.spv", "a.comp.FOG-1.Q-1.UV-1.spv", "a.comp.Q-0.UV-1.spv",
                                       "a.comp.Q-1.UV-1.spv"));
    EXPECT_EQ(load_permutations(box / "out/a.permutations.json")->find({{"UV", "1"}, {"Q", "0"}})->file,
              "a.Q-0.UV-1.program.json");
    EXPECT_TRUE(cooks(keys, {"-DFOG=1", "-DQ=0"}));
    EXPECT_THAT(modules(), ElementsAre("a.comp.FOG-1.Q-0.UV-1.spv"));
}

TEST_F(Permutations, ARecordedListIsAnInput) {
    box.write("used.json", "[]");
    const std::string keys =
        R"("permutations": "used.json", "programs": {"a": ["a.comp"]}, "bindings": [{"binding": 0, "dynamic": true}])";
    EXPECT_TRUE(fails_with(cook_with(keys), 0, {"no permutation of this source is left"}));
    EXPECT_THAT(load_permutations(box / "out/a.permutations.json")->permutations(), IsEmpty());

    box.write("used.json", "\xEF\xBB\xBF[{\"A\": 2},\r\n{}]");
    box.cook({"--depfile", "a.d", "--stamp", "a.stamp"});
    EXPECT_THAT(modules(), ElementsAre("a.comp.A-2.spv", "a.comp.spv"));
    EXPECT_THAT(box.read("a.d"), HasSubstr("used.json"));
    box.write("used.json", "[{},\n{\"A\": [1]}]");
    EXPECT_TRUE(fails_with(box.tool({}), 2, {"used.json:2: error: [1].A"}));
    box.remove("used.json");
    EXPECT_TRUE(fails_with(box.tool({}), 2, {"used.json: error", "the manifest names it"}));

    Process watcher({tool_path, "--watch"}, box.root());
    ASSERT_TRUE(eventually([&] { return watcher.err().contains("nothing was cooked"); }));
    for (const std::string value : {"3", "4"}) {
        box.write("used.json", "[{\"A\": " + value + "}]");
        ASSERT_TRUE(eventually([&] { return box.exists("out/a.A-" + value + ".program.json"); })) << watcher.err();
    }
}

TEST_F(Permutations, AnErrorIsToldOnceWithWhatItsPermutationsHaveInCommon) {
    box.write(
        "a.comp",
        compute("1",
                "#if MAP && !defined(UV)\nfloat a = no_uv;\n#endif\n#if N == 2 && MAP\nfloat b = too_many;\n#endif"));
    const Finished run = cook_with(R"("matrix": {"MAP": [0, 1], "UV": [null, 1], "N": [0, 1, 2]})");
    EXPECT_TRUE(fails_with(run, 1, {"and 2 others, all with MAP=1, no UV\n", "and 1 other, all with MAP=1, N=2\n"}));
    EXPECT_EQ(run.err.find("'no_uv' : undeclared"), run.err.rfind("'no_uv' : undeclared")) << run;
}

TEST_F(Permutations, AMisplacedKeyOrAnUnreadManifestIsPointedOut) {
    EXPECT_TRUE(
        fails_with(cook_with(R"("programs": {"a": {"stages": ["a.comp"], "matrix": {}}})"), 2,
                   {"\"matrix\" does not belong in a program; it goes at the top or in a rule or in a variant"}));
    EXPECT_TRUE(fails_with(cook_with(R"("match": "*")"), 2, {"it goes in a rule"}));
    EXPECT_TRUE(fails_with(box.tool({".", "-o", "plain"}), 0, {"shaderc-cook.json: note: this manifest was not read"}));
}

}  // namespace
}  // namespace shaderc_cook::test
