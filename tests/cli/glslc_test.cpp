// glslc's flags. Where the real glslc is at hand, tests/linux/glslc_peer_test.cpp compares with it.
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

class Glslc : public testing::Test {
protected:
    Glslc() {
        box.write("src/a.comp", compute("VALUE", "#include \"value.glsl\""));
        box.write("src/value.glsl", "#define VALUE 7\n");
    }

    Sandbox box;
};

TEST_F(Glslc, CompileOnlyWritesIntoTheWorkingFolderOrToAnyName) {
    box.cook({"-c", "src/a.comp"});
    EXPECT_TRUE(box.exists("a.comp.spv.reflection.json"));
    box.cook({"-c", "src/a.comp", "-o", "a.o"});
    EXPECT_EQ(box.read("a.o"), box.read("a.comp.spv"));
    EXPECT_EQ(box.cook({"src/a.comp", "-o", "-"}).out, box.read("a.comp.spv"));
}

TEST_F(Glslc, RulesNameWhatWasReadAndASkippedModuleGetsANewTime) {
    const Arguments command{"src/a.comp", "-MD", "-o", "my a.spv"};
    box.cook(command);
    EXPECT_EQ(box.read("my a.spv.d"), "my\\ a.spv: src/a.comp src/value.glsl\n");
    const std::string stamp = box.stamps(".").at("my a.spv");
    box.remove("my a.spv.d");
    let_stamps_settle();
    EXPECT_THAT(box.cook(command).err, HasSubstr("1 skipped"));
    EXPECT_TRUE(box.exists("my a.spv.d"));
    EXPECT_NE(box.stamps(".").at("my a.spv"), stamp);

    EXPECT_EQ(box.cook({"-M", "src/a.comp"}).out, "a.comp.spv: src/a.comp src/value.glsl\n");
    for (const std::string target : {"$(OUT)", "b"}) {
        box.cook({"-mfmt=c", "src/a.comp", "-o", "a.inc", "-MD", "-MFa.d", "-MT", target});
        EXPECT_EQ(box.read("a.d"), target + ": src/a.comp src/value.glsl\n");
    }
}

TEST_F(Glslc, PreIncludesComeFirstAndAreNeverStale) {
    box.write("b.comp", compute("FIRST + SECOND"));
    box.write("one/first.glsl", "#pragma once\n#include \"inner.glsl\"\nconst int FIRST = INNER;\n");
    box.write("one/inner.glsl", "#define INNER 1\n");
    box.write("second.glsl", "#include \"one/first.glsl\"\nconst int SECOND = FIRST + GIVEN;");
    const Arguments options{"-include", "one/first.glsl", "-include", "second.glsl", "-DGIVEN=2"};
    const auto with = [&](Arguments more) {
        more.insert(more.end(), options.begin(), options.end());
        return more;
    };
    box.cook(with({"b.comp"}));
    const std::string before = box.read("b.comp.spv");
    box.write("whole.comp", box.cook(with({"-E", "b.comp"})).out);
    box.cook({"whole.comp"});
    EXPECT_EQ(box.read("whole.comp.spv"), before);

    box.write("one/inner.glsl", "#define INNER 5\n");
    EXPECT_EQ(statuses(box, with({"b.comp"})).at("b.comp.spv"), "cooked");
    EXPECT_NE(box.read("b.comp.spv"), before);
    box.write("second.glsl", "\nnonsense here;");
    EXPECT_TRUE(fails_with(box.tool(with({"b.comp"})), 1, {"second.glsl:2: error"}));
    box.remove("second.glsl");
    EXPECT_TRUE(fails_with(box.tool(with({"b.comp"})), 1, {"cannot include \"second.glsl\""}));
}

TEST_F(Glslc, EachShapingFlagIsAManifestOption) {
    box.write("v/a.vert",
              "uniform sampler2D t;\nuniform sampler2D unused;\nin vec2 uv;\n"
              "void main() { gl_Position = max(textureOffset(t, uv, ivec2(-16, 0)), vec4(LEAST)); }\n");
    box.write("least.glsl", "#define LEAST 0.5\n");
    box.cook({"v/a.vert", "-o", "flags.spv", "-std=450", "-include", "least.glsl", "-fauto-bind-uniforms",
              "-fauto-map-locations", "-finvert-y", "-fnan-clamp", "-fpreserve-bindings", "-O",
              "-flimit=MinProgramTexelOffset -32"});
    box.write(
        "shaderc-cook.json",
        R"({"sources": ["v"], "output": "out", "std": 450, "preInclude": ["least.glsl"], "optimize": "performance",
        "autoBindUniforms": true, "autoMapLocations": true, "invertY": true, "nanClamp": true, "preserveBindings": true,
        "limits": {"MinProgramTexelOffset": -32}, "rules": [{"match": "*", "limits": {"MaxLights": 2}}]})");
    box.cook({});
    EXPECT_EQ(box.read("out/a.vert.spv"), box.read("flags.spv"));
    box.replace("shaderc-cook.json", R"("nanClamp": true)", R"("nanClamp": false)");
    EXPECT_THAT(box.cook({"--explain"}).err, HasSubstr("nanClamp true -> false"));
    EXPECT_NE(box.read("out/a.vert.spv"), box.read("flags.spv"));
}

TEST_F(Glslc, PreserveBindingsKeepsThemThroughTheOptimizer) {
    box.write("b.comp", compute("1", "layout(binding = 5) uniform sampler2D unused;"));
    EXPECT_THAT(box.cook({"-S", "-O", "b.comp", "-o", "-"}).out, Not(HasSubstr("Binding 5")));
    EXPECT_THAT(box.cook({"-S", "-O", "-fpreserve-bindings", "b.comp", "-o", "-"}).out, HasSubstr("Binding 5"));
}

TEST_F(Glslc, PreprocessesOnePermutationOfAManifest) {
    box.write("src/b.comp", compute("A * 100 + B"));
    box.write(
        "m.json",
        R"({"sources": ["src"], "output": "out", "rules": [{"match": "b.*", "matrix": {"A": [3, 4], "B": [5, 6]}}]})");
    EXPECT_THAT(box.cook({"-E", "m.json", "out/b.comp.A-4.B-5.spv"}).out, HasSubstr("4 * 100 + 5"));
    EXPECT_THAT(box.cook({"-E", "m.json", "b.comp", "-DA=3", "-DB=6"}).out, HasSubstr("3 * 100 + 6"));
    EXPECT_TRUE(
        fails_with(box.tool({"-E", "m.json", "b.comp", "-DA=3"}), 2, {"b.comp.A-3.B-5.spv, b.comp.A-3.B-6.spv"}));
    EXPECT_FALSE(box.exists("out"));
}

TEST_F(Glslc, AListingReplacesOnlyAnotherListing) {
    for (const char* flag : {"-E", "-S", "-mfmt=num", "-mfmt=c", "-c"}) box.cook({flag, "src/a.comp", "-o", "a.txt"});
    box.write("notes.txt", "mine");
    box.rename("src/value.glsl", "src/value.h");
    box.write("src/value.h", "");
    box.replace("src/a.comp", "value.glsl", "value.h");
    for (const std::string file : {"notes.txt", "src/value.h", "src/a.comp"}) {
        const std::string before = box.read(file);
        EXPECT_TRUE(fails_with(box.tool({"-E", "src/a.comp", "-o", file}), 1, {"would overwrite"}));
        EXPECT_EQ(box.read(file), before);
    }
}

TEST_F(Glslc, OtherFlagsAndContradictionsAreRefusedByName) {
    for (const auto& [arguments, phrase] : std::map<Arguments, std::string>{
             {{"-fhlsl-iomap"}, "-fhlsl-iomap is not an option"},
             {{"-fentry-point=f"}, "-fentry-point is not an option"},
             {{"-x", "glsl"}, "-x is not an option"},
             {{"-flimit-file", "x"}, "-flimit-file is not an option"},
             {{"-flimit=MaxLihgts 2"}, "the nearest is MaxLights"},
             {{"-flimit=MaxLights"}, "needs a whole number"},
             {{"-std=451"}, "not a GLSL version"},
             {{"-MF", "a.d"}, "need -M or -MD"},
             {{"-S", "-mfmt=c"}, "-mfmt is for a module"},
             {{"-E", "--check"}, "do not go with --check"},
             {{"-fshader-stage=vert", "src/a.comp", "-fshader-stage=frag"}, "holds for all files"}}) {
        Arguments command = arguments;
        command.emplace_back("src/a.comp");
        EXPECT_TRUE(fails_with(box.tool(command), 2, {phrase}));
    }
}

}  // namespace
}  // namespace shaderc_cook::test
