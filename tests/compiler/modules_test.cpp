// Places where glslang's module, or its message, cannot be taken as it comes.
#include <spirv.hpp>

#include "compiler/instructions.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

TEST(Modules, ATaskStageSendsItsPayloadWhereverTheLaunchStands) {
    const CookedStage stage = Sandbox().cook_stage(
        "a.task", stage_with("#extension GL_EXT_mesh_shader : require\ntaskPayloadSharedEXT uint chosen;\n"
                             "void launch() { EmitMeshTasksEXT(1, 1, 1); }",
                             "chosen = 3; launch();"));
    std::vector<std::size_t> operands;
    for_each_instruction(stage.code, [&](const Instruction& instruction) {
        if (instruction.opcode == spv::OpEmitMeshTasksEXT) operands.push_back(instruction.words.size() - 1);
        return true;
    });
    EXPECT_THAT(operands, ElementsAre(4));
}

TEST(Modules, TheStagePragmaMeansWhatItDoesToGlslc) {
    const Sandbox box;
    const auto stage_of = [&](const std::string& name, std::string_view declarations) {
        return box.cook_stage(name, stage_with(declarations)).sidecar.reflection.stage;
    };
    box.write("stage.glsl", "#pragma shader_stage(fragment)\n");
    EXPECT_EQ(stage_of("a.vert", "#include \"stage.glsl\""), Stage::fragment);
    EXPECT_EQ(stage_of("b.vert", "float f() { return gl_FragCoord.x; }\n#include \"stage.glsl\""), Stage::fragment);
    EXPECT_EQ(stage_of("c.vert", "#if 0\n#include \"stage.glsl\"\n#endif"), Stage::vertex);
    EXPECT_EQ(stage_of("d.comp", "#pragma shader_stage(intersect)"), Stage::intersection);
    box.write("e.glsl", stage_with("#pragma shader_stage(vertex)\n#include \"stage.glsl\""));
    EXPECT_TRUE(
        fails_with(box.tool({"e.glsl"}), 1, {"stage.glsl:1: error", "says fragment, but an earlier one says vertex"}));
}

TEST(Modules, ALongJapaneseSourceKeepsItsNonSemanticDebugInformation) {
    std::string comments;
    for (int i = 0; i < 2000; ++i) append(comments, "// 光の強さを計算して色に掛け合わせます ", i, '\n');
    const CookedStage stage = Sandbox().cook_stage("a.frag", stage_with(comments), {"-gVS"});
    for (const char* number : {"0", "1999"})
        EXPECT_NE(bytes_of(stage.code).find(concat("掛け合わせます ", number, '\n')), std::string_view::npos);
}

TEST(Modules, ErrorsAfterALineDirectiveBlameNoInnocentLine) {
    const Sandbox box;
    box.write("a.frag", stage_with("const int innocent = 1;\n#line 1\n\nint guilty = nope;"));
    const Finished renumbered = box.tool({"a.frag"});
    EXPECT_TRUE(fails_with(renumbered, 1, {"a.frag:2: error", "guilty"}));
    EXPECT_THAT(renumbered.err, Not(HasSubstr("innocent")));
    box.write("h.glsl", "#line 1 7\n\nint f() { return nope; }\n");
    box.write("b.frag", stage_with("#include \"h.glsl\""));
    EXPECT_TRUE(fails_with(box.tool({"b.frag"}), 1, {"h.glsl:2: error"}));
    box.write("c.frag", stage_with("#line 3 \"res://mat.tpl\"\nint x = nope;"));
    EXPECT_THAT(box.tool({"c.frag"}).err, testing::StartsWith("res://mat.tpl:3: error"));
}

}  // namespace
}  // namespace shaderc_cook::test
