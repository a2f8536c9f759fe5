#include "shaderc_cook/link.hpp"

#include "shaderc_cook/lookup.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

Result<Program, std::vector<Diagnostic>> link_all(const std::vector<Reflection>& stages, LinkOptions options = {}) {
    std::vector<LinkInput> inputs;
    inputs.reserve(stages.size());
    for (const Reflection& stage : stages)
        inputs.push_back({&stage, concat(inputs.size()), concat("file", inputs.size())});
    return link(inputs, options);
}

std::string errors_of(const std::vector<Reflection>& stages, LinkOptions options = {}) {
    const auto program = link_all(stages, options);
    std::string text;
    for (const Diagnostic& error : program ? std::vector<Diagnostic>{} : program.error()) text += to_string(error);
    return text;
}

std::string feeding(Variable output, Variable input, LinkOptions options = {}) {
    return errors_of({{.stage = Stage::vertex, .outputs = {std::move(output)}},
                      {.stage = Stage::fragment, .inputs = {std::move(input)}}},
                     options);
}

std::vector<Reflection> declaring(std::vector<Resource> in_vertex, std::vector<Resource> in_fragment) {
    return {{.stage = Stage::vertex, .resources = std::move(in_vertex)},
            {.stage = Stage::fragment, .resources = std::move(in_fragment)}};
}

Resource uniform_block(const std::string& name, const std::string& block, const std::vector<Member>& members) {
    return {.name = name,
            .type = DescriptorType::uniform_buffer,
            .buffer = BufferLayout{block, members.back().offset + members.back().size, members}};
}

Reflection pushing(Stage stage, const std::string& block, const Member& member) {
    return {.stage = stage,
            .push_constants = {{"pc", member.offset, member.size, {block, member.offset + member.size, {member}}}}};
}

TEST(Link, MatchesVaryingsByLocationComponentAndType) {
    EXPECT_EQ(feeding({"a", 1, 0, "vec2"}, {"b", 1, 0, "vec2"}), "");
    EXPECT_EQ(feeding({"a", 1, 0, "vec2"},
                      {.name = "b", .location = 1, .type = "vec2", .interpolation = Interpolation::flat}),
              "");
    EXPECT_THAT(feeding({"a", 1, 0, "vec2"}, {"b", 1, 0, "ivec2"}),
                AllOf(HasSubstr("file0"), HasSubstr("file1"), HasSubstr("'a'"), HasSubstr("'b'")));
    EXPECT_THAT(feeding({"a", 1, 0, "vec2"}, {"a", 2, 0, "vec2"}), HasSubstr("at location 2"));
    EXPECT_THAT(feeding({"a", 1, 0, "float"}, {"b", 1, 1, "float"}), HasSubstr("component 1"));
    EXPECT_THAT(feeding({"a", 1, 0, "mat2"}, {"b", 2, 0, "vec2"}), HasSubstr("mat2"));
    EXPECT_THAT(feeding({"a", 1, 0, "vec2"}, {"b", 5, 0, "vec2"}), HasSubstr("has no output in file0"));
    EXPECT_THAT(feeding({"a", 1, 0, "vec2"}, {.name = "b", .location = 1, .type = "vec2", .per_primitive = true}),
                HasSubstr("per-primitive"));
}

TEST(Link, TakesAWiderOutputOnlyWhereGuaranteed) {
    EXPECT_THAT(feeding({"a", 0, 0, "vec4"}, {"b", 0, 0, "vec3"}), HasSubstr("Vulkan 1.3"));
    EXPECT_EQ(feeding({"a", 0, 0, "vec4"}, {"b", 0, 0, "vec3"}, {true}), "");
    EXPECT_NE(feeding({"a", 0, 0, "vec2"}, {"b", 0, 0, "vec3"}, {true}), "");
}

TEST(Link, TakesOnlyStagesThatMakeAPipeline) {
    using enum Stage;
    const auto of = [](const std::vector<Stage>& kinds) {
        std::vector<Reflection> stages;
        stages.reserve(kinds.size());
        for (const Stage kind : kinds) stages.push_back({kind});
        return errors_of(stages);
    };
    EXPECT_EQ(of({fragment, geometry, tess_evaluation, tess_control, vertex}), "");
    EXPECT_EQ(of({fragment, mesh, task}), "");
    EXPECT_EQ(of({raygen, miss, miss, closest_hit}), "");
    EXPECT_THAT(of({vertex, vertex}), HasSubstr("repeated"));
    EXPECT_THAT(of({compute, fragment}), HasSubstr("cannot share"));
    EXPECT_THAT(of({vertex, mesh}), HasSubstr("cannot share"));
    EXPECT_THAT(of({vertex, tess_control}), HasSubstr("needs a tess_evaluation"));
    EXPECT_THAT(of({fragment}), HasSubstr("needs a vertex or mesh"));
    EXPECT_EQ(of({closest_hit, any_hit}), "");
}

TEST(Link, ComparesTaskPayloads) {
    const auto with = [](Stage stage, const char* type) {
        return Reflection{.stage = stage, .payloads = {{PayloadKind::task_payload, {"p", type}}}};
    };
    EXPECT_EQ(errors_of({with(Stage::task, "uint"), with(Stage::mesh, "uint")}), "");
    EXPECT_THAT(errors_of({with(Stage::task, "uint"), with(Stage::mesh, "vec2")}), HasSubstr("task payload"));
}

TEST(Link, CombinesDeclarationsOfOneBinding) {
    const auto program =
        link_all(declaring({{"t", 2, 1, DescriptorType::sampled_image, 4}}, {{"s", 2, 1, DescriptorType::sampler, 6}}));
    ASSERT_TRUE(program);
    ASSERT_EQ(program->layout.sets.size(), 3U);
    EXPECT_THAT(program->layout.sets[1].bindings, IsEmpty());
    EXPECT_THAT(program->layout.sets[2].bindings,
                ElementsAre(Binding{1, DescriptorType::combined_image_sampler, 6, {Stage::vertex, Stage::fragment}}));
    EXPECT_EQ(find_resource(*program, "s")->array_count, 6U);
    EXPECT_THAT(errors_of(declaring({{"t", 0, 0, DescriptorType::storage_image}}, {{"s"}})),
                AllOf(HasSubstr("'t'"), HasSubstr("'s'")));
    EXPECT_THAT(errors_of(declaring({{"far", 4'000'000'000}}, {})), HasSubstr("limit"));
}

TEST(Link, LetsOneBlockBeAPrefixOfItsNamesake) {
    const Member view{"view", "vec4", 0, 16};
    const Member eye{"eye", "vec4", 16, 16};
    const auto program =
        link_all(declaring({uniform_block("c", "Camera", {view})}, {uniform_block("c", "Camera", {view, eye})}));
    ASSERT_TRUE(program);
    ASSERT_EQ(program->resources.size(), 1U);
    EXPECT_EQ(program->resources[0].value.buffer->size, 32U);
    const Member other{"eye", "ivec4", 0, 16};
    EXPECT_THAT(errors_of(declaring({uniform_block("c", "Camera", {view})}, {uniform_block("d", "Camera", {other})})),
                AllOf(HasSubstr("c.view"), HasSubstr("d.eye")));
    EXPECT_EQ(errors_of(declaring({uniform_block("c", "Camera", {view})}, {uniform_block("d", "Alias", {other})})), "");
}

TEST(Link, MakesLegalPushConstantRanges) {
    const auto apart = link_all(
        {pushing(Stage::vertex, "P", {"a", "vec4", 0, 16}), pushing(Stage::fragment, "P", {"b", "uint8_t", 18, 1})});
    ASSERT_TRUE(apart);
    EXPECT_THAT(apart->layout.push_constant_ranges,
                ElementsAre(PushConstantRange{0, 16, {Stage::vertex}}, PushConstantRange{16, 4, {Stage::fragment}}));
    const auto rays =
        link_all({pushing(Stage::raygen, "A", {"a", "vec4", 0, 16}), pushing(Stage::miss, "B", {"b", "uint", 0, 4}),
                  pushing(Stage::miss, "C", {"c", "uint", 12, 4})});
    ASSERT_TRUE(rays);
    EXPECT_THAT(rays->layout.push_constant_ranges, ElementsAre(PushConstantRange{0, 16, {Stage::raygen, Stage::miss}}));
    EXPECT_THAT(errors_of({pushing(Stage::vertex, "P", {"a", "vec4", 0, 16}),
                           pushing(Stage::fragment, "P", {"a", "vec4", 16, 16})}),
                HasSubstr("two ways"));
}

TEST(Link, KeysLayoutsOnWhatVulkanHolds) {
    const auto with = [](Resource resource, std::uint32_t set) {
        resource.set = set;
        return *link_all(declaring({resource}, {}));
    };
    const Program base = with(uniform_block("a", "A", {{"x", "vec4", 0, 16}}), 0);
    const Program renamed = with(uniform_block("b", "B", {{"y", "float", 0, 4}}), 0);
    const Program moved = with(base.resources[0].value, 1);
    EXPECT_NE(base.stable_hash, renamed.stable_hash);
    EXPECT_EQ(base.pipeline_layout_hash, renamed.pipeline_layout_hash);
    EXPECT_NE(base.pipeline_layout_hash, moved.pipeline_layout_hash);
    EXPECT_EQ(base.layout.sets[0].hash, moved.layout.sets[1].hash);
    std::string json = to_json(moved);
    EXPECT_EQ(parse_program(json.replace(json.find("\"count\": 1"), 10, "\"count\": 2")).error().fault,
              LoadFault::edited);
}

TEST(Link, ChecksOverrides) {
    const Program program = *link_all(declaring(
        {uniform_block("c", "Camera", {{"x", "vec4", 0, 16}}), {"all", 0, 1, DescriptorType::sampled_image, 0}},
        {{"all", 0, 1, DescriptorType::sampled_image, 8}}));
    const auto error_for = [&](const std::vector<BindingOverride>& overrides) {
        const auto changed = with_overrides(program, overrides);
        return changed ? "" : changed.error().message;
    };
    const auto changed = with_overrides(program, std::vector<BindingOverride>{{.name = "Camera", .dynamic = true},
                                                                              {.set = 0, .binding = 1, .count = 99}});
    ASSERT_TRUE(changed);
    EXPECT_EQ(changed->layout.sets[0].bindings[0].type, DescriptorType::uniform_buffer_dynamic);
    EXPECT_EQ(changed->layout.sets[0].bindings[1].count, 99U);
    EXPECT_NE(changed->pipeline_layout_hash, program.pipeline_layout_hash);
    EXPECT_THAT(error_for({{.name = "absent"}}), HasSubstr("no resource"));
    EXPECT_THAT(error_for({{.name = "all", .dynamic = true}}), HasSubstr("only uniform and storage"));
    EXPECT_THAT(error_for({{.name = "all", .count = 7}}), HasSubstr("less than the 8"));
    EXPECT_THAT(error_for({{.name = "c", .flags = {BindingFlag::variable_descriptor_count}}}), HasSubstr("highest"));
    EXPECT_THAT(error_for({{.name = "c", .dynamic = true}, {.name = "all", .flags = {BindingFlag::update_after_bind}}}),
                HasSubstr("dynamic"));
}

}  // namespace
}  // namespace shaderc_cook::test
