#include "shaderc_cook/permutations.hpp"
#include "support/project.hpp"

namespace shaderc_cook::test {
namespace {

class Programs : public Project {
protected:
    Programs() {
        box.write(
            "a.vert",
            stage_with("layout(binding = 0) uniform Frame { mat4 view; } frame;\n"
                       "layout(push_constant) uniform Draw { mat4 model; };\nlayout(location = 0) out vec4 tint;"));
        box.write("a.frag", stage_with("layout(location = 0) in vec4 shade;\nlayout(location = 0) out vec4 color;",
                                       "color = shade;"));
        box.write("b.comp",
                  stage_with(
                      "#extension GL_EXT_nonuniform_qualifier : require\nlayout(binding = 1) uniform sampler2D maps[];",
                      "textureLod(maps[gl_LocalInvocationIndex], vec2(0), 0);"));
    }

    const std::string both = R"("programs": {"a": ["a.frag", "a.vert"], "b": ["b.comp"]})";
};

TEST_F(Programs, AreWhatLinkMakesAndOutliveABodyEdit) {
    EXPECT_TRUE(fails_with(cook_with(both), 0, {"warning: 'maps' is a runtime-sized array"}));
    box.cook({"link", "out/a.vert.spv", "out/a.frag.spv", "-o", "out/linked.json"});
    EXPECT_EQ(box.read("out/linked.json"), box.read("out/a.program.json"));
    const std::string stamp = box.stamps("out").at("a.program.json");
    box.replace("a.frag", "= shade", "= 2 * shade");
    box.cook({});
    EXPECT_EQ(box.stamps("out").at("a.program.json"), stamp);
}

TEST_F(Programs, AMismatchNamesBothSidesAndKeepsTheOldFile) {
    ASSERT_EQ(cook_with(both).status, 0);
    const std::string before = box.read("out/a.program.json");
    box.write("a.frag", stage_with("layout(location = 0) in vec3 shade;"));
    for (int run = 0; run < 2; ++run)
        EXPECT_TRUE(fails_with(box.tool({}), 1, {"a.frag: error: input 'shade'", "output 'tint'", "of a.vert"}));
    EXPECT_EQ(box.read("out/a.program.json"), before);
    EXPECT_TRUE(
        fails_with(box.tool({"link", "out/a.vert.spv", "out/a.frag.spv", "-o", "x.json"}), 1, {"'shade'", "'tint'"}));
    EXPECT_FALSE(box.exists("x.json"));
    box.cook({"--target-env=vulkan1.3"});
    box.cook({"link", "out/a.vert.spv", "out/a.frag.spv", "-o", "x.json"});
}

TEST_F(Programs, PairPermutationsWhoseSharedDefinesAgree) {
    ASSERT_EQ(
        cook_with(
            R"("rules": [{"match": "a.*", "matrix": {"S": [0, 1]}}, {"match": "a.frag", "matrix": {"F": [null, 1]}}],
                           "programs": {"a": ["a.vert", "a.frag"]})")
            .status,
        0);
    EXPECT_THAT(names_in(box, "out", program_suffix), ElementsAre("a.F-1.S-0.program.json", "a.F-1.S-1.program.json",
                                                                  "a.S-0.program.json", "a.S-1.program.json"));
    EXPECT_EQ(load_permutations(box / "out/a.permutations.json")->find({{"S", "1"}, {"F", "1"}})->file,
              "a.F-1.S-1.program.json");
    EXPECT_EQ(program("a.F-1.S-1").modules.at(0).file, "a.vert.S-1.spv");
    EXPECT_EQ(program("a.F-1.S-1").modules.at(1).file, "a.frag.F-1.S-1.spv");

    ASSERT_EQ(
        cook_with(
            R"("rules": [{"match": "a.*", "variants": {"x": {}, "y": {}}}], "programs": {"a": ["a.vert", "a.frag"]})")
            .status,
        0);
    EXPECT_THAT(names_in(box, "out", program_suffix), ElementsAre("a.x.program.json", "a.y.program.json"));
}

TEST_F(Programs, ShareSetsAndTakeOverrides) {
    EXPECT_TRUE(fails_with(cook_with(both + R"(, "sharedSets": [0], "bindings": [{"name": "frame", "dynamic": true},
                                               {"set": 0, "binding": 1, "count": 64, "flags": ["partially_bound"]}])"),
                           0, {}));
    EXPECT_EQ(program("a").pipeline_layout_hash, program("b").pipeline_layout_hash);
    EXPECT_THAT(
        program("a").layout.sets.at(0).bindings,
        ElementsAre(
            Binding{0, DescriptorType::uniform_buffer_dynamic, 1, {Stage::vertex}},
            Binding{1, DescriptorType::combined_image_sampler, 64, {Stage::compute}, {BindingFlag::partially_bound}}));
    box.replace("b.comp", "binding = 1", "binding = 0");
    EXPECT_TRUE(fails_with(cook_with(both + R"(, "sharedSets": [0])"), 1, {"'maps'", "'frame'"}));
    EXPECT_TRUE(fails_with(cook_with(both + R"(, "bindings": [{"name": "mops", "count": 2}])"), 1,
                           {"bindings[0]: no program has such a binding"}));
}

TEST_F(Programs, TakeAWiderOutputWhenLinkDoes) {
    box.write("a.frag", stage_with("layout(location = 0) in vec3 shade;"));
    for (const auto& [options, status] : std::map<std::string, int>{
             {R"("targetEnv": "vulkan1.2")", 1}, {R"("targetEnv": "vulkan1.3")", 0}, {R"("targetSpv": "spv1.6")", 0}}) {
        EXPECT_EQ(cook_with(concat(both, R"(, "rules": [{"match": "a.vert", )", options, "}]")).status, status)
            << options;
        EXPECT_EQ(box.tool({"link", "out/a.vert.spv", "out/a.frag.spv", "-o", "x.json"}).status, status) << options;
    }
}

TEST_F(Programs, ANameThatJsonCannotHoldIsRefused) {
    box.write("caf\xE9.comp", compute("1"));
    EXPECT_TRUE(fails_with(cook_with(R"("rules": [{"match": "caf*", "matrix": {"N": [1]}}])"), 1, {"is not UTF-8"}));
    EXPECT_TRUE(
        fails_with(box.tool({"link", "out/caf\xE9.comp.N-1.spv", "-o", "out/p.program.json"}), 1, {"is not UTF-8"}));
    box.cook({"verify", "out"});
}

TEST_F(Programs, NameAStageAsARuleDoes) {
    box.write("fx/Blur.comp.glsl", compute("1"));
    EXPECT_TRUE(cooks(R"("programs": {"p": ["blur.comp"], "q": ["fx/*"]})"));
    EXPECT_THAT(files_of("p"), ElementsAre("fx/Blur.comp.spv"));
    box.write("old/blur.comp", compute("2"));
    box.write("old/b.comp", compute("3"));
    EXPECT_TRUE(
        fails_with(box.tool({}), 2, {"programs.p[0]: blur.comp could be any of fx/Blur.comp.glsl, old/blur.comp"}));
    EXPECT_TRUE(cooks(R"("programs": {"p": ["b.comp"]})"));  // A whole path is never in doubt.
    EXPECT_THAT(files_of("p"), ElementsAre("b.comp.spv"));
}

TEST_F(Programs, OneEntryMakesAProgramOfEachMatch) {
    box.write("fx/b.comp.glsl", compute("1"));
    box.write("fx/c.frag", stage_with(""));
    EXPECT_TRUE(fails_with(cook_with(R"("programs": {"{stem}": {"each": "*.comp"}})"), 2,
                           {"b.comp and fx/b.comp.glsl would both make"}));
    EXPECT_TRUE(fails_with(cook_with(R"("programs": {"all": {"each": "*.comp"}})"), 2, {"needs {stem}"}));
    EXPECT_TRUE(cooks(
        R"("programs": {"{folder}/{stem}": {"each": "*.comp"}, "post_{stem}": {"each": "*.frag", "stages": ["a.vert"]}})"));
    EXPECT_THAT(names_in(box, "out", program_suffix),
                ElementsAre("b.program.json", "fx/b.program.json", "post_a.program.json", "post_c.program.json"));
    EXPECT_THAT(files_of("post_c"), ElementsAre("a.vert.spv", "fx/c.frag.spv"));
    box.remove("fx/b.comp.glsl");
    box.cook({});
    EXPECT_FALSE(box.exists("out/fx/b.program.json"));
}

TEST_F(Programs, TakeSeveralStagesFromOneFile) {
    box.write(
        "s.glsl",
        stage_with(
            "#if STAGE == 0\nlayout(location = 0) out vec2 uv;\n#else\nlayout(location = 0) in vec2 uv;\n#endif"));
    const auto with = [](std::string_view variants, std::string_view stages) {
        return concat(
            R"("sources": ["s.glsl"], "variants": {"vs": {"stage": "vert", "defines": {"STAGE": 0}}, "fs": {"stage": "frag", "defines": {"STAGE": 1}})",
            variants, R"(}, "programs": {"s": )", stages, '}');
    };
    const std::string named = R"([{"source": "s.glsl", "variant": "vs"}, {"source": "s.glsl", "variant": "fs"}])";
    for (const std::string& stages : {std::string(R"(["s.glsl"])"), named}) {
        EXPECT_TRUE(cooks(with("", stages)));
        EXPECT_THAT(files_of("s"), ElementsAre("s.vs.spv", "s.fs.spv"));
    }
    EXPECT_TRUE(cooks(with(R"(, "fs3": {"stage": "frag", "defines": {"STAGE": 3}})", R"(["s.glsl"])")));
    EXPECT_THAT(names_in(box, "out", program_suffix), ElementsAre("s.fs.program.json", "s.fs3.program.json"));
    const std::string skinned = R"(, "vs2": {"stage": "vert", "defines": {"STAGE": 0, "SKIN": 1}})";
    EXPECT_TRUE(cooks(with(skinned, R"(["s.glsl"])")));
    EXPECT_THAT(names_in(box, "out", program_suffix), ElementsAre("s.vs.program.json", "s.vs2.program.json"));
    EXPECT_TRUE(
        cooks(with(skinned + R"(, "fs2": {"stage": "frag", "defines": {"STAGE": 1, "SKIN": 1}})", R"(["s.glsl"])")));
    EXPECT_THAT(names_in(box, "out", program_suffix), ElementsAre("s.vs.fs.program.json", "s.vs2.fs2.program.json"));
    EXPECT_EQ(load_permutations(box / "out/s.program.permutations.json")->find({}, "vs.fs")->file,
              "s.vs.fs.program.json");
    EXPECT_TRUE(
        fails_with(cook_with(with(R"(, "cs": {"stage": "comp"})", R"(["s.glsl"])")), 2, {"say which \"variant\""}));
}

}  // namespace
}  // namespace shaderc_cook::test
