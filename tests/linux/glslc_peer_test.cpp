// The same command lines through the real glslc.
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

/// Without what names the compiler: the generator word, in each of its forms.
std::string without_generator(std::string output) {
    if (output.starts_with("\x03\x02\x23\x07")) return output.erase(8, 4);
    if (const std::size_t at = output.find("; Generator:"); at != std::string::npos)
        return output.erase(at, output.find('\n', at) - at);
    const std::size_t magic = output.find("0x07230203");
    return magic == std::string::npos ? output : output.erase(magic + 22, 10);
}

TEST(GlslcPeer, TheSameFlagsGiveTheSameBytes) {
    const Sandbox box;
    box.write("src/a.vert",
              "// A comment.\n#version 450\n#include <lib.glsl>\nlayout(location = 0) in vec4 p;\nvoid main() { "
              "gl_Position = clamp(p, lib(), vec4(N)); }\n");
    box.write("lib/lib.glsl", "#define TWO 2\nvec4 lib() { return vec4(TWO); }\n");
    box.write("loose.frag",
              "uniform sampler2D t;\nuniform U { vec4 u; };\nin vec2 uv;\nout vec4 o;\nvoid main() { o = u * "
              "textureOffset(t, uv, ivec2(-16, 15)); }\n");
    const auto both = [&](Arguments arguments) {
        arguments.insert(arguments.end(), {"--target-env=vulkan1.2", "-Ilib", "-DN=3", "-o", "-"});
        const std::string ours = without_generator(box.cook(arguments).out);
        arguments.insert(arguments.begin(), "glslc");
        const Finished theirs = box.run(arguments);
        EXPECT_EQ(theirs.status, 0) << theirs;
        return std::pair(ours, without_generator(theirs.out));
    };
    const auto expect_same = [&](const Arguments& arguments) {
        const auto [ours, theirs] = both(arguments);
        EXPECT_EQ(ours, theirs) << join(arguments, " ");
    };
    expect_same({"-M", "src/a.vert"});
    expect_same({"-M", "-MT", "x y", "loose.frag", "-std=450"});
    const bool is_bookworms_pair = box.run({"glslc", "--version"}).out.find("glslang 11.") != std::string::npos;
    const bool is_ours_newer =
        box.cook({"--version"}).out.find(is_bookworms_pair ? "glslang 12." : "glslang 15.") == std::string::npos;
    if (is_ours_newer) GTEST_SKIP() << "this glslc has another glslang";
    for (const char* flag : {"-E", "-S", "-c", "-mfmt=c", "-mfmt=num", "-O", "-finvert-y", "-fnan-clamp", "-std=460"}) {
        expect_same({"src/a.vert", flag});
        expect_same({"loose.frag", "-std=450core", "-fauto-bind-uniforms", "-fauto-map-locations",
                     "-flimit=MinProgramTexelOffset -32 MaxProgramTexelOffset 31", flag});
    }
}

}  // namespace
}  // namespace shaderc_cook::test
