// The engine's own layouts, as a manifest describes them. tests/vulkan/engine_layouts_test.cpp runs them.
#include "support/project.hpp"

namespace shaderc_cook::test {
namespace {

class Layouts : public Project {
protected:
    Layouts() {
        box.write("a.comp", stage_with("layout(binding = 0) uniform A { int a; };\nlayout(set = 1, binding = 0) "
                                       "uniform sampler2D map;\nlayout(push_constant) uniform P { int p; };"));
        box.write("b.comp", stage_with("layout(binding = 0) buffer B { int b; };\nlayout(set = 1, binding = 1) uniform "
                                       "sampler2D other;\nlayout(push_constant) uniform Q { vec4 q; };"));
    }

    static std::string each_and(std::string_view keys) {
        return concat(R"("programs": {"{stem}": {"each": "*.comp"}}, )", keys);
    }
    [[nodiscard]] std::uint32_t pushed_bytes(const std::string& name) const {
        return program(name).layout.push_constant_ranges.at(0).size;
    }
};

TEST_F(Layouts, EachAdditionIsPartOfTheKeyAndSurvivesTheFile) {
    std::set<std::uint64_t> keys;
    for (const char* addition :
         {R"("version": 1)", R"("sets": [{"set": 1, "flags": ["push_descriptor"]}])",
          R"("sets": [{"set": 1, "external": "maps"}])",
          R"("bindings": [{"name": "map", "immutableSamplers": "linear"}])",
          R"("bindings": [{"name": "map", "immutableSamplers": ["nearest"]}])",
          R"("bindings": [{"name": "map", "stages": ["vert"]}])", R"("bindings": [{"name": "map", "stages": "all"}])",
          R"("bindings": [{"name": "map", "mutable": ["combined_image_sampler", "storage_image"]}])"}) {
        ASSERT_TRUE(cooks(each_and(addition)));
        EXPECT_TRUE(keys.insert(program("a").pipeline_layout_hash).second) << addition;
        box.cook({"verify", "out"});
    }
}

TEST_F(Layouts, WhatVulkanForbidsIsRefusedAtItsEntry) {
    for (const auto& [keys, phrase] : std::map<std::string, std::string>{
             {R"("sets": [{"set": 0, "flags": ["push_descriptor"]}, {"set": 1, "flags": ["push_descriptor"]}])",
              "sets[1]: sets 0 and 1 are push_descriptor sets"},
             {R"("sets": [{"set": 0, "flags": ["push_descriptor"]}], "bindings": [{"name": "A", "dynamic": true}])",
              "has no dynamic buffers"},
             {R"("sets": [{"set": 0, "flags": ["descriptor_buffer"]}])", "set 1 needs the flag descriptor_buffer"},
             {R"("sets": [{"set": 5, "flags": ["push_descriptor"]}])", "no program has such a set"},
             {R"("bindings": [{"name": "A", "immutableSamplers": "x"}])", "only a sampler or"},
             {R"("bindings": [{"name": "map", "immutableSamplers": ["x", "y"]}])",
              "2 immutable samplers and a count of 1"},
             {R"("bindings": [{"name": "map", "mutable": ["storage_image"]}])",
              "leave out combined_image_sampler, which 'map' is"}}) {
        EXPECT_TRUE(fails_with(cook_with(each_and(keys)), 1, {phrase}));
    }
}

TEST_F(Layouts, OnlyAMutableBindingTakesSeveralTypes) {
    box.write(
        "a.comp",
        stage_with(
            "layout(binding = 0) uniform texture2D maps[2];\nlayout(binding = 0, r32f) uniform image2D images[4];"));
    EXPECT_TRUE(fails_with(cook_with(each_and(R"("version": 1)")), 1, {"conflicts with"}));
    ASSERT_TRUE(cooks(each_and(R"("bindings": [{"name": "maps", "mutable": ["storage_image", "sampled_image"]}])")));
    EXPECT_THAT(program("a").layout.sets.at(0).bindings,
                ElementsAre(Binding{0,
                                    DescriptorType::mutable_type,
                                    4,
                                    {Stage::compute},
                                    {},
                                    {},
                                    {DescriptorType::sampled_image, DescriptorType::storage_image}}));
}

TEST_F(Layouts, TheEnginesDescriptionMustServeTheShaders) {
    const auto with = [](std::string_view second) {
        return each_and(concat(
            R"("sets": [{"set": 1, "external": "maps", "bindings": [{"binding": 0, "type": "combined_image_sampler", "count": 8, "stages": "all"}, )",
            second, "]}]"));
    };
    ASSERT_TRUE(cooks(with(R"({"binding": 1, "type": "combined_image_sampler", "stages": ["compute"]})")));
    EXPECT_EQ(program("a").layout.sets.at(1), program("b").layout.sets.at(1));
    EXPECT_EQ(program("a").layout.sets.at(1).bindings.at(0).count, 8U);
    for (const auto& [second, phrase] : std::map<std::string, std::string>{
             {R"({"binding": 2, "type": "sampler", "stages": "all"})", "has no such binding"},
             {R"({"binding": 1, "type": "sampled_image", "stages": "all"})", "has a sampled_image there"},
             {R"({"binding": 1, "type": "combined_image_sampler", "stages": "all_graphics"})",
              "does not give it to the compute stage"}}) {
        EXPECT_TRUE(fails_with(cook_with(with(second)), 1,
                               {"the shaders declare 'other', but the engine's layout 'maps' " + phrase}));
    }
}

TEST_F(Layouts, ASharedSetMayHaveAnotherNumberInEachProgram) {
    box.replace("b.comp", "set = 1", "set = 2");
    ASSERT_TRUE(cooks(each_and(R"("sharedSets": [{"programs": {"*": 1, "b": 2}, "flags": ["push_descriptor"]}])")));
    EXPECT_EQ(program("a").layout.sets.at(1).hash, program("b").layout.sets.at(2).hash);
    EXPECT_EQ(program("b").layout.sets.at(2).bindings.size(), 2U);
    EXPECT_THAT(program("b").layout.sets.at(2).flags, ElementsAre(SetFlag::push_descriptor));
    EXPECT_THAT(program("b").layout.sets.at(1).bindings, IsEmpty());
    EXPECT_EQ(pushed_bytes("a"), 4U);
}

TEST_F(Layouts, PushConstantsAreWidenedOnlyWhereThatKeepsASetBound) {
    ASSERT_TRUE(cooks(each_and(R"("sharedSets": [1])")));
    EXPECT_EQ(pushed_bytes("a"), 4U);
    box.replace("b.comp", "buffer B", "uniform B");
    box.cook({});
    EXPECT_EQ(pushed_bytes("a"), 16U);
    ASSERT_TRUE(cooks(each_and(R"("sharedSets": [{"set": 0, "pushConstants": false}])")));
    EXPECT_EQ(pushed_bytes("a"), 4U);
}

TEST_F(Layouts, ACapacityGivenInOneProgramServesAllThatShareTheSet) {
    for (const std::string name : {"a", "b"}) {
        box.write(name + ".comp",
                  stage_with(
                      concat("#extension GL_EXT_nonuniform_qualifier : require\nlayout(binding = 0) uniform sampler2D ",
                             name, "[];"),
                      name + "[gl_LocalInvocationIndex];"));
    }
    ASSERT_TRUE(cooks(each_and(R"("sharedSets": [0], "bindings": [{"name": "a", "count": 64}])")));
    EXPECT_EQ(program("b").layout.sets.at(0).bindings.at(0).count, 64U);
}

TEST_F(Layouts, NarrowingMayLeaveAnEntryUnusedButANameHasOneDescription) {
    box.write("a.comp", stage_with("#if X\nlayout(binding = 0) uniform A { int a; };\n#endif"));
    EXPECT_TRUE(cooks(each_and(R"("matrix": {"X": [0, 1]}, "bindings": [{"name": "A", "dynamic": true}])"), {"-DX=0"}));
    EXPECT_TRUE(fails_with(cook_with(each_and(R"("sets": [{"set": 2, "external": "e", "bindings": []},
        {"set": 3, "external": "e", "bindings": [{"binding": 0, "type": "sampler", "stages": "all"}]}])")),
                           2, {"describes 'e' differently"}));
}

TEST_F(Layouts, GroupsKeepTheManifestsOrder) {
    for (const char* name : {"r.rgen", "sky.rmiss", "shadow.rmiss", "h.rchit", "h.rahit", "h.rint"})
        box.write(name, stage_with("#extension GL_EXT_ray_tracing : require"));
    ASSERT_TRUE(cooks(
        R"("programs": {"r": {"groups": ["r.rgen", "sky.rmiss", "shadow.rmiss", ["h.rahit", "h.rchit"], [], ["h.rint", "h.rchit"]]}})"));
    EXPECT_THAT(files_of("r"), ElementsAre("r.rgen.spv", "sky.rmiss.spv", "shadow.rmiss.spv", "h.rahit.spv",
                                           "h.rchit.spv", "h.rint.spv"));
    EXPECT_THAT(program("r").groups,
                ElementsAre(ShaderGroup{.general = 0}, ShaderGroup{.general = 1}, ShaderGroup{.general = 2},
                            ShaderGroup{GroupType::triangles_hit, {}, 4, 3}, ShaderGroup{GroupType::triangles_hit},
                            ShaderGroup{GroupType::procedural_hit, {}, 4, {}, 5}));
    EXPECT_THAT(box.cook({"inspect", "out/r.program.json"}).out, HasSubstr("procedural_hit  h.rchit.spv, h.rint.spv"));
    EXPECT_TRUE(fails_with(cook_with(R"("programs": {"r": {"groups": [["sky.rmiss", "h.rchit"]]}})"), 1,
                           {"programs.r: group 0: a group is"}));
    EXPECT_TRUE(fails_with(cook_with(R"("programs": {"r": {"groups": ["a.comp"]}})"), 1, {"not a ray tracing stage"}));
}

}  // namespace
}  // namespace shaderc_cook::test
