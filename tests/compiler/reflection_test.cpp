#include <set>

#include "shaderc_cook/diff.hpp"
#include "shaderc_cook/stable_hash.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

const Folder golden_folder{source_root / "tests/golden"};

Sidecar sidecar_at(const std::filesystem::path& path) {
    auto sidecar = load_sidecar(path);
    if (!sidecar) throw std::runtime_error(to_string(sidecar.error().diagnostic));
    return *sidecar;
}

// tools/update-golden rewrites the golden sidecars. It does not touch the hashes below, which never change.
TEST(Reflection, MatchesGoldenSidecarsAndFrozenHashesUnderAnyOptions) {
    const std::map<std::string, std::string> frozen{
        {"attributes.vert", "c16e2772faa6aab2"}, {"clusters.mesh", "7c23ed2392ac5486"},
        {"images.frag", "476b52e5817f4818"},     {"layouts.comp", "27c1f68ec4fa9a15"},
        {"patches.tesc", "a267acadde25bb59"},    {"surface.rchit", "79d4ca5117a98903"}};
    const Sandbox box;
    for (Arguments options : {Arguments{}, {"-O"}, {"-Os", "--target-env=vulkan1.3"}, {"-g", "--target-spv=spv1.4"}}) {
        options.insert(options.end(), {golden_folder.path, "-o", "out"});
        box.cook(options);
        for (const auto& [name, hash] : frozen) {
            const std::string file = concat(name, ".spv", sidecar_suffix);
            const Sidecar cooked = sidecar_at(box / ("out/" + file));
            EXPECT_THAT(diff(sidecar_at(golden_folder / file).reflection, cooked.reflection).changes, IsEmpty())
                << name << options[0];
            EXPECT_EQ(to_hex(cooked.stable_hash), hash) << name << options[0];
        }
    }
}

TEST(Reflection, FollowsTheSchemaAndTheDocumentedEncoding) {
    const Sandbox box;
    box.cook({golden_folder.path, source_root / "shaders", "-o", "out"});
    Arguments validate{"jsonschema"};
    Arguments recompute{source_root / "tools/recompute_hash.py"};
    std::string hashes;
    std::set<Stage> stages;
    for (const std::string& name : names_in(box, "out", sidecar_suffix)) {
        validate.insert(validate.end(), {"-i", "out/" + name});
        recompute.push_back("out/" + name);
        const Sidecar sidecar = sidecar_at(box / ("out/" + name));
        append(hashes, to_hex(sidecar.stable_hash), '\n');
        stages.insert(sidecar.reflection.stage);
    }
    EXPECT_EQ(stages.size(), enum_names<Stage>.size());
    EXPECT_EQ(box.run(recompute).out, hashes);
    validate.push_back(source_root / "docs/schemas/sidecar.schema.json");
    EXPECT_EQ(box.run(validate).status, 0);
    box.replace(recompute[1], "\"stage\"", "\"stages\"");
    EXPECT_NE(box.run(validate).status, 0);
}

TEST(Reflection, GivesTheHashOfTheWorkedExample) {
    const CookedStage stage =
        Sandbox().cook_stage("a.comp", stage_with("layout(binding = 2) uniform B { float x; } b;"));
    const std::string page = read_whole(source_root / "docs/hashing.md");
    EXPECT_THAT(page, HasSubstr(to_hex(stage.sidecar.stable_hash)));
    EXPECT_THAT(page, HasSubstr(concat(encoded(stage.sidecar.reflection).size(), " bytes")));
}

TEST(Reflection, HashIgnoresDeclarationOrderAndBodies) {
    const std::string texture = "layout(binding = 0) uniform texture2D depth;\n";
    const std::string rest = "layout(binding = 1) uniform samplerShadow compare;\nlayout(location = 0) out float o;\n";
    const Sandbox box;
    const Sidecar idle = box.cook_stage("a.frag", stage_with(texture + rest)).sidecar;
    const Sidecar busy =
        box.cook_stage("b.frag", stage_with(rest + texture, "o = texture(sampler2DShadow(depth, compare), vec3(0));"))
            .sidecar;
    EXPECT_EQ(idle.stable_hash, busy.stable_hash);
    EXPECT_THAT(idle.usage.resources, IsEmpty());
    EXPECT_EQ(busy.usage.resources.size(), 2U);
}

TEST(Reflection, ReadsTheOldStorageBufferForm) {
    const Sandbox box;
    const Sidecar old_form = box.cook_stage("a.comp", compute("1"), {"--target-env=vulkan1.0"}).sidecar;
    EXPECT_EQ(old_form.reflection.resources.at(0).type, DescriptorType::storage_buffer);
    EXPECT_EQ(old_form.usage.spirv_version, "1.0");
    EXPECT_EQ(old_form.stable_hash, box.cook_stage("a.comp", compute("1")).sidecar.stable_hash);
}

TEST(Reflection, PrefersTheNamedConstantOfASharedId) {
    const auto constants =
        Sandbox()
            .cook_stage("a.comp",
                        stage_with("layout(local_size_x_id = 7) in;\nlayout(constant_id = 7) const uint WIDTH = 64;"))
            .sidecar.reflection.spec_constants;
    EXPECT_THAT(constants, ElementsAre(SpecConstant{"WIDTH", 7, "uint", 64.0}));
}

TEST(Reflection, EvaluatesLengthExpressions) {
    const Member list =
        Sandbox()
            .cook_stage(
                "a.comp",
                stage_with("layout(constant_id = 1) const int N = 9;\nlayout(constant_id = 2) const bool ON = false;\n"
                           "layout(binding = 0) buffer B { int v[ON ? 1 : (N / 2 - -N % 4 << 1)]; };"))
            .sidecar.reflection.resources.at(0)
            .buffer->members.at(0);
    EXPECT_THAT(list.array.dims, ElementsAre(2));
    EXPECT_THAT(list.array.spec, ElementsAre("($2?1:((($1/2)-((-$1)%4))<<1))"));
}

TEST(Reflection, EvaluatesLengthsAtEachOperandsWidth) {
    const Reflection stage =
        Sandbox()
            .cook_stage(
                "a.comp",
                stage_with("#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                           "layout(constant_id = 0) const uint64_t PACKED = 0x800000003ul;\n"
                           "layout(constant_id = 1) const int W = 4;\nconst ivec2 apron = ivec2(W, 2) + ivec2(2);\n"
                           "layout(binding = 0) uniform sampler2D t[uint(PACKED >> 32)];\n"
                           "layout(binding = 1) buffer B { float x[apron.x * apron.y]; };"))
            .sidecar.reflection;
    EXPECT_EQ(stage.resources.at(0).array_count, 8U);
    EXPECT_EQ(stage.resources.at(1).buffer.value().members.at(0).array_count, 24U);
}

TEST(Reflection, RecordsAndHashesHowFarAPointerSteps) {
    const Sandbox box;
    const auto with = [&](std::string_view qualifier, std::string_view body) {
        return box
            .cook_stage(
                "a.comp",
                stage_with(
                    concat("#extension GL_EXT_buffer_reference2 : require\n"
                           "#extension GL_EXT_shader_explicit_arithmetic_types : require\nlayout(buffer_reference",
                           qualifier,
                           ") buffer P { vec3 pos; float mass; vec3 vel; };\nlayout(push_constant) uniform D { P "
                           "first; int i; };"),
                    body),
                {"-O"})
            .sidecar;
    };
    const auto stride = [](const Sidecar& sidecar) { return sidecar.reflection.pointees.at(0).stride; };
    const Sidecar plain = with("", "first[i].mass = 1;");
    const Sidecar aligned = with(", buffer_reference_align = 64", "first[i].mass = 1;");
    EXPECT_EQ(stride(plain), 32U);
    EXPECT_EQ(stride(aligned), 64U);
    EXPECT_NE(plain.stable_hash, aligned.stable_hash);
    EXPECT_EQ(stride(with("", "first[3].mass = 1;")), 32U);
    EXPECT_EQ(stride(with("", "first.mass = 1;")), 0U);
    EXPECT_EQ(stride(with("", "P(uint64_t(first) + uint64_t(i) * 48ul).mass = 1;")), 0U);
}

TEST(Reflection, TakesAForeignStrideFromThePointerType) {
    const Sandbox box;
    box.write("a.spvasm", R"(OpCapability Shader
        OpCapability PhysicalStorageBufferAddresses
        OpMemoryModel PhysicalStorageBuffer64 GLSL450
        OpEntryPoint GLCompute %main "main" %push
        OpExecutionMode %main LocalSize 1 1 1
        OpName %Item "Item"
        OpMemberDecorate %Item 0 Offset 0
        OpDecorate %ToItem ArrayStride 48
        OpDecorate %Row ArrayStride 16
        OpDecorate %ToRow ArrayStride 64
        OpDecorate %Push Block
        OpMemberDecorate %Push 0 Offset 0
        OpMemberDecorate %Push 1 Offset 8
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %four = OpConstant %uint 4
        %Item = OpTypeStruct %uint
        %Row = OpTypeArray %uint %four
        %ToItem = OpTypePointer PhysicalStorageBuffer %Item
        %ToRow = OpTypePointer PhysicalStorageBuffer %Row
        %Push = OpTypeStruct %ToItem %ToRow
        %ToPush = OpTypePointer PushConstant %Push
        %push = OpVariable %ToPush PushConstant
        %main = OpFunction %void None %function
        %start = OpLabel
        OpReturn
        OpFunctionEnd)");
    ASSERT_TRUE(fails_with(box.run({"spirv-as", "--target-env", "vulkan1.2", "a.spvasm", "-o", "a.spv"}), 0, {}));
    box.cook({"reflect", "a.spv"});
    const Sidecar sidecar = sidecar_at(box / "a.spv.reflection.json");
    std::set<std::array<std::uint32_t, 3>> shapes;
    for (const BufferLayout& pointee : sidecar.reflection.pointees)
        shapes.insert({pointee.stride, pointee.size, pointee.members.at(0).array_stride});
    EXPECT_THAT(shapes, ElementsAre(ElementsAre(48, 4, 0), ElementsAre(64, 64, 16)));
    EXPECT_EQ(box.run({source_root / "tools/recompute_hash.py", "a.spv.reflection.json"}).out,
              to_hex(sidecar.stable_hash) + '\n');
}

TEST(Reflection, NeverTakesAnotherFloatEncodingForAHalf) {
    const Sandbox box;
    box.write("a.comp",
              stage_with("#extension GL_EXT_bfloat16 : require\nlayout(constant_id = 0) const bfloat16_t ONE = "
                         "bfloat16_t(1.0);\nlayout(binding = 0) buffer B { bfloat16_t x; };",
                         "x = ONE;"));
    const Finished run = box.tool({"a.comp", "--target-env=vulkan1.3"});
    if (run.err.contains("needs a newer glslang")) GTEST_SKIP() << "this glslang has no bfloat16_t";
    ASSERT_EQ(run.status, 0) << run;
    const Reflection stage = sidecar_at(box / "a.comp.spv.reflection.json").reflection;
    EXPECT_THAT(stage.spec_constants, ElementsAre(SpecConstant{"ONE", 0, "bfloat16_t", 1.0}));
    EXPECT_EQ(stage.resources.at(0).buffer.value().members.at(0).type, "bfloat16_t");
}

TEST(Reflection, UsageLeavesOutAnAliasThatTheOptimizerRemoved) {
    const Usage usage =
        Sandbox()
            .cook_stage(
                "a.comp",
                stage_with(
                    "layout(binding = 0) buffer A { int i; } live;\nlayout(binding = 0) buffer B { float f; } dead;",
                    "live.i = 1; if (false) dead.f = 1;"),
                {"-O"})
            .sidecar.usage;
    EXPECT_THAT(usage.resources, ElementsAre(UsedResource{"live", 0, 0}));
}

TEST(Reflection, ReadsSelfReferentialStructsThatShareAName) {
    const Reflection stage =
        Sandbox()
            .cook_stage(
                "a.comp",
                stage_with("#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer Node;\n"
                           "struct Link { Node next; };\nlayout(binding = 0) buffer Head { Link first; };\n"
                           "layout(buffer_reference) buffer Node { Link link; };",
                           "Link copy = first; copy.next.link = copy;"))
            .sidecar.reflection;
    ASSERT_EQ(stage.pointees.size(), 1U);
    EXPECT_EQ(stage.pointees[0].members.at(0).members.at(0).type_name, "Node");
}

TEST(Reflection, RefusesOverlapsAndWrappedOffsets) {
    const Sandbox box;
    const std::string taps = "layout(constant_id = 0) const int N = 4;\n";
    box.write("overlap.comp", stage_with(taps + "layout(binding = 0) buffer K { vec2 taps[N * 2]; float gain; };"));
    box.write("stride.comp",
              stage_with(taps + "struct S { vec2 taps[N * 2]; };\nlayout(binding = 0) buffer K { S all[2]; };"));
    box.write("wrap.comp", stage_with("layout(binding = 0) buffer K { vec4 huge[268435456]; float after; };"));
    EXPECT_TRUE(fails_with(box.tool({"."}), 1,
                           {"K.taps (offset 0, size 64) overlaps K.gain", "elements of K.all overlap",
                            "K.huge ends at byte 4294967296, so the offset of K.after wraps"}));
    EXPECT_THAT(names_in(box, ".", ".spv"), IsEmpty());
}

TEST(Reflection, SaysWhenSpirvCrossCannotReadAModule) {
    const Sandbox box;
    box.write("a.comp",
              stage_with("#extension GL_EXT_spirv_intrinsics : require\nspirv_type(id = 34) alien;"));  // OpTypeEvent
    EXPECT_TRUE(fails_with(box.tool({"a.comp", "--no-validate"}), 1, {"SPIRV-Cross cannot read", "--no-reflect"}));
    box.cook({"a.comp", "--no-validate", "--no-reflect"});
    EXPECT_THAT(names_in(box, "."), ElementsAre("a.comp", "a.comp.spv"));
    EXPECT_TRUE(fails_with(box.tool({"a.comp", "--no-reflect"}), 1, {"not valid SPIR-V"}));
}

}  // namespace
}  // namespace shaderc_cook::test
