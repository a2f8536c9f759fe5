// The example of docs/getting-started.md, on lavapipe under the validation layer.
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

TEST(Example, ReloadsABodyEditAndRefusesALayoutEdit) {
    const Sandbox box;
    std::filesystem::copy(source_root / "shaders", box / "shaders", std::filesystem::copy_options::recursive);
    const Process cook({tool_path, "shaders/shaderc-cook.json", "-O0", "--pack=game.pack", "--watch"}, box.root());
    ASSERT_TRUE(eventually([&] { return box.exists("game.pack"); })) << cook.err();
    const Process example({SHADERC_COOK_EXAMPLE, "game.pack", "a.png", "--watch"}, box.root(),
                          {"VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation", "VK_LOADER_DEBUG=layer"});
    std::string expected;
    const auto says = [&](std::string_view line) {
        append(expected, line, '\n');
        return eventually([&] { return example.out().size() >= expected.size(); }) && example.out() == expected;
    };
    ASSERT_TRUE(says("drew a.png")) << example.out() << example.err();
    EXPECT_THAT(example.err(), HasSubstr("VK_LAYER_KHRONOS_validation"));
    const std::string first = box.read("a.png");
    EXPECT_TRUE(first.starts_with("\x89PNG"));

    box.replace("shaders/forward/lit.frag", "vec4(color, base.a)", "vec4(color.bgr, base.a)");
    ASSERT_TRUE(says("drew a.png")) << example.out();
    const std::string second = box.read("a.png");
    EXPECT_NE(second, first);

    box.replace("shaders/forward/lit.frag", "binding = 3", "binding = 9");
    ASSERT_TRUE(
        says("refused lit.FOG-1.SHADOWS-1.SKINNED-0.program.json: its layout changed; undo that, or build again"))
        << example.out();
    EXPECT_EQ(box.read("a.png"), second);

    box.write("shaders/forward/lit.frag", read_whole(source_root / "shaders/forward/lit.frag"));
    ASSERT_TRUE(says("drew a.png")) << example.out();
    EXPECT_EQ(box.read("a.png"), first);
}

}  // namespace
}  // namespace shaderc_cook::test
