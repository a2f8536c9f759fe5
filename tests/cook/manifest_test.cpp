#include "shaderc_cook/permutations.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

class Manifest : public testing::Test {
protected:
    Manifest() {
        box.write("p/lit.comp", stage_with("#ifndef SIZE\n#define SIZE 1\n#endif\nlayout(local_size_x = SIZE) in;"));
        box.write("p/old/broken.comp", "broken");
    }

    [[nodiscard]] Finished cook_with(std::string_view keys, Arguments more = {}) const {
        box.write("p/shaderc-cook.json",
                  concat("{ // comment\n\"output\": \"../out\", \"exclude\": [\"old/**\"],\n", keys, "}"));
        more.emplace_back("p/shaderc-cook.json");
        return box.tool(more);
    }

    [[nodiscard]] Strings modules_for(std::string_view keys, const Arguments& more = {}) const {
        EXPECT_TRUE(fails_with(cook_with(keys, more), 0, {}));
        return names_in(box, "out", ".spv");
    }

    [[nodiscard]] std::uint32_t size_in(const std::string& module) const {
        return load_stage(box / ("out/" + module))->sidecar.reflection.workgroup_size.value()[0];
    }

    Sandbox box;
};

TEST_F(Manifest, NamesPermutationsAndIndexesThem) {
    EXPECT_THAT(
        modules_for(R"("matrix": {"SIZE": [2, 4]}, "rules": [{"match": "lit.*", "matrix": {"FOG": [null, true]}}])"),
        ElementsAre("lit.comp.FOG-1.SIZE-2.spv", "lit.comp.FOG-1.SIZE-4.spv", "lit.comp.SIZE-2.spv",
                    "lit.comp.SIZE-4.spv"));
    const auto index = load_permutations(box / "out/lit.comp.permutations.json");
    ASSERT_TRUE(index);
    EXPECT_EQ(size_in(index->find({{"SIZE", "4"}, {"FOG", "1"}})->file), 4U);
    EXPECT_EQ(index->find({{"SIZE", "2"}})->file, "lit.comp.SIZE-2.spv");
    EXPECT_EQ(index->find({{"SIZE", "3"}}), nullptr);
    box.remove("out/lit.comp.SIZE-2.spv");
    EXPECT_TRUE(
        fails_with(box.tool({"verify", "out/lit.comp.permutations.json"}), 1, {"SIZE-2.spv, which is missing"}));

    EXPECT_THAT(modules_for(R"("matrix": {"SIZE": [2, 4]})", {"-DSIZE=8"}), ElementsAre("lit.comp.SIZE-8.spv"));
    EXPECT_THAT(modules_for(R"("defines": {})"), ElementsAre("lit.comp.spv"));
    EXPECT_FALSE(box.exists("out/lit.comp.permutations.json"));
}

TEST_F(Manifest, KeepsNamesSafeWhateverTheValues) {
    const Strings names = modules_for(
        concat(R"json("matrix": {"X": ["a/b", "a:b", "$(x) %", -1.50, ")json", std::string(300, 'y'), R"("]})"));
    EXPECT_EQ(names.size(), 5U);
    EXPECT_THAT(names, testing::Each(testing::Truly([](const std::string& name) {
                    return name.size() <= 100 && std::ranges::all_of(name, [](char c) {
                               return is_word_character(c) || c == '.' || c == '-';
                           });
                })));
    EXPECT_THAT(names, testing::Contains("lit.comp.X--1.50.spv"));
}

TEST_F(Manifest, LayersOptionsFromTopToCommandLine) {
    const std::string keys = R"("defines": {"SIZE": 2}, "optimize": "size", "rules": [
        {"match": "*.{comp,vert}", "defines": {"SIZE": 3}, "name": "{variant}/{stem}.spv",
         "variants": {"plain": {}, "wide": {"defines": {"SIZE": 5}, "targetSpv": "spv1.3"}, "bare": {"reflect": false, "debug": "nonsemantic", "optimize": "none"}}},
        {"match": "**/lit.comp", "defines": {"SIZE": 4}}])";
    EXPECT_THAT(modules_for(keys), ElementsAre("bare/lit.spv", "plain/lit.spv", "wide/lit.spv"));
    EXPECT_EQ(size_in("plain/lit.spv"), 4U);
    EXPECT_EQ(size_in("wide/lit.spv"), 5U);
    EXPECT_EQ(load_stage(box / "out/wide/lit.spv")->sidecar.usage.spirv_version, "1.3");
    EXPECT_FALSE(box.exists("out/bare/lit.spv.reflection.json"));
    EXPECT_THAT(box.read("out/bare/lit.spv"), HasSubstr("NonSemantic.Shader.DebugInfo"));
    EXPECT_EQ(cook_with(keys, {"-DSIZE=6"}).status, 0);
    EXPECT_EQ(size_in("wide/lit.spv"), 6U);
}

TEST_F(Manifest, ARuleCanMakeAStageOfAnyFile) {
    box.write("p/post.glsl", stage_with(""));
    EXPECT_THAT(
        modules_for(
            R"("rules": [{"match": "post.glsl", "variants": {"vs": {"stage": "vertex"}, "fs": {"stage": "frag"}}}])"),
        ElementsAre("lit.comp.spv", "post.fs.spv", "post.vs.spv"));
    EXPECT_EQ(load_stage(box / "out/post.fs.spv")->sidecar.reflection.stage, Stage::fragment);
}

TEST_F(Manifest, MistakesNameTheFileThePlaceAndTheNearestKey) {
    std::string huge = R"("matrix": {"A": [0, 1])";
    for (int axis = 0; axis < 80; ++axis) append(huge, ", \"A", axis, "\": [0, 1]");
    const std::map<std::string, std::string> mistakes{
        {R"("optimise": "size")", R"(optimise: unknown key "optimise"; the nearest valid one is "optimize")"},
        {R"("rules": [{"match": "*", "variants": {"a": {"define": {}}}}])",
         R"(rules[0].variants.a.define: unknown key "define"; the nearest valid one is "defines")"},
        {R"("rules": [{"match": "*.frag"}])", R"(rules[0].match: "*.frag" matches no shader)"},
        {R"("targetEnv": "vulkan2")", "targetEnv: unknown value"},
        {R"("debug": true, "debug": false)", R"(debug: the key "debug" is given twice)"},
        {R"("sources": ["nowhere"])", "sources[0]: no such file"},
        {R"("defines": {"A": "1\n#error"})", "defines.A: the value of A"},
        {R"("name": "../{file}.spv")", "name: "},
        {R"("programs": {"p": ["lot.comp"]})",
         "programs.p[0]: lot.comp is not among the sources; the nearest is lit.comp"},
        {R"("rules": [{"match": "*", "matrix": {"M": ["a", "A"]}}])", "rules[0]: two permutations would both be named"},
        {R"("version": 2)", "version: unknown format version 2"},
        {R"("debug": true,)", "invalid JSON"},
        {R"("rules": )" + std::string(5000, '['), "JSON nested more than"}};
    for (const auto& [keys, message] : mistakes)
        EXPECT_TRUE(fails_with(cook_with(keys), 2, {"p/shaderc-cook.json:3: error: " + message}));
    EXPECT_TRUE(fails_with(cook_with(huge + '}'), 2, {"more than the limit of 250000 stages"}));
    EXPECT_FALSE(box.exists("out"));
}

TEST_F(Manifest, AnotherManifestInTheSameFolderRemovesNothing) {
    box.write("q/x.comp", compute("1"));
    box.write("q/shaderc-cook.json", "\xEF\xBB\xBF{\r\n\"output\": \"..\\\\out\"\r\n}");
    box.cook({"q/shaderc-cook.json"});
    EXPECT_THAT(modules_for(R"("sources": ["**/*.comp"])"), ElementsAre("lit.comp.spv", "x.comp.spv"));
}

TEST_F(Manifest, TheSchemaTakesTheSampleAndKnowsOnlyValidKeys) {
    const std::string schema = source_root / "docs/schemas/manifest.schema.json";
    EXPECT_EQ(box.run({"jsonschema", "-i", source_root / "shaders/shaderc-cook.json", schema}).status, 0);
    const JsonNode keys = at(parse_json(read_whole(schema)), "properties");
    for (const JsonNode& key : keys.children) {
        EXPECT_THAT(cook_with(concat('"', key.key, "\": [[]]")).err, Not(HasSubstr("unknown key"))) << key.key;
    }
}

}  // namespace
}  // namespace shaderc_cook::test
