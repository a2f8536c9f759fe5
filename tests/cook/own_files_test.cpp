// The tool replaces or removes what it made, and nothing else.
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

namespace fs = std::filesystem;

const Strings file_options{"--header", "--embed", "--depfile", "--stamp", "--report"};

class OwnFiles : public testing::Test {
protected:
    OwnFiles() { box.write("src/a.comp", compute("1")); }

    Sandbox box;
};

TEST_F(OwnFiles, NoOptionReplacesWhatSomebodyWrote) {
    box.write("gpu.hpp", "// mine\n");
    box.write("release.json", R"({"programs": {"p": {"stages": []}}})");
    box.write("Makefile", "a.spv: a.frag\n");
    box.write("gen_embedded.hpp", "// mine\n");
    box.write("mine.spv", "#define X 1\n");
    if (can_make_links()) {
        fs::create_symlink("gpu.hpp", box / "alias");
    } else {
        fs::create_hard_link(box / "gpu.hpp", box / "alias");
    }
    box.cook({"src", "-o", "out"});
    const auto before = box.snapshot(".");
    for (const std::string file : {"gpu.hpp", "release.json", "Makefile", "alias"}) {
        for (const std::string& option : file_options) {
            EXPECT_TRUE(fails_with(box.tool({"src", "-o", "new", option, file}), 2,
                                   {option + " would overwrite", "choose another name"}));
            EXPECT_EQ(box.tool({"src", "typo", option, file}).status, 2);
        }
        EXPECT_TRUE(fails_with(box.tool({"link", "out/a.comp.spv", "-o", file}), 2, {"-o would overwrite"}));
    }
    EXPECT_TRUE(fails_with(box.tool({"src", "--embed=gen.cpp"}), 2, {"gen_embedded.hpp: error: --embed"}));
    EXPECT_TRUE(fails_with(box.tool({"src/a.comp", "-o", "mine.spv"}), 2, {"is not a module"}));
    EXPECT_EQ(box.snapshot("."), before);
}

TEST_F(OwnFiles, NorDoesAManifestKey) {
    box.write("p.program.json", "{}");
    box.write("src/named.spv", "mine");
    box.write("shaderc-cook.json", R"({"name": "named.spv"})");
    EXPECT_TRUE(fails_with(box.tool({}), 1, {R"("name" would overwrite)"}));
    box.write("shaderc-cook.json", R"({"programs": {"p": ["src/a.comp"]}})");
    EXPECT_TRUE(fails_with(box.tool({}), 1, {R"("programs" would overwrite)"}));
    EXPECT_EQ(box.read("p.program.json") + box.read("src/named.spv"), "{}mine");
}

TEST_F(OwnFiles, ItsOwnAreReplacedWithNoRecordAndAnyLineEnds) {
    const Arguments arguments{"src", "-o", "out", "--header=h", "--embed=e", "--depfile=d", "--stamp=s", "--report=r"};
    box.cook(arguments);
    for (const char* file : {"h", "e", "d", "r"}) box.write(file, join(split(box.read(file), '\n'), "\r\n"));
    box.remove("out");
    box.write("src/new.comp", compute("2"));
    box.cook(arguments);
    for (const char* file : {"h", "e", "d", "r"}) EXPECT_THAT(box.read(file), HasSubstr("new.comp")) << file;
}

TEST_F(OwnFiles, AnInputSurvivesEvenIfItIsEmptyOrNamedLikeAModule) {
    box.write("src/b.comp", compute("X", "#include \"empty.h\"\n#include \"a.comp.spv\""));
    box.write("src/empty.h", "");
    box.write("src/a.comp.spv", "#define X 1\n");
    EXPECT_TRUE(
        fails_with(box.tool({"src", "-j1"}), 1, {"src/a.comp.spv: error: the cook would overwrite one of the inputs"}));
    for (const std::string& option : file_options)
        EXPECT_TRUE(fails_with(box.tool({"src", "-o", "out", option, "src/empty.h"}), 1, {"one of the inputs"}));
    EXPECT_EQ(box.read("src/empty.h") + box.read("src/a.comp.spv"), "#define X 1\n");
}

TEST_F(OwnFiles, TheCacheKeepsToItsOwnFolder) {
    const Strings names{"total", ".gitignore", "entries/0123456789abcdef0123456789abcdef", "records/x.record"};
    for (const std::string& name : names) box.write("shared/" + name, "");
    const auto before = box.stamps("shared");
    box.cook({"src", "-o", "out", "--cache-dir=shared"});
    box.cook({"cache", "clear", "--cache-dir=shared"});
    EXPECT_THAT(box.stamps("shared"), testing::IsSupersetOf(before));

    ASSERT_EQ(box.run({"git", "init"}).status, 0);
    box.cook({"src", "-o", "spv", "--cache-dir=spv"});
    EXPECT_EQ(box.run({"git", "ls-files", "--others", "--exclude-standard", "spv"}).out,
              "spv/a.comp.spv\nspv/a.comp.spv.reflection.json\n");
}

TEST_F(OwnFiles, ALinkIsWrittenThroughUnlessThatWouldDoHarm) {
    fs::create_directory(box / "out");
    fs::create_symlink("../game/first.spv", box / "out/a.comp.spv");
    for (const char* value : {"1", "2"}) {
        box.write("src/a.comp", compute(value));
        box.cook({"src", "-o", "out"});
        EXPECT_TRUE(load_stage(box / "game/first.spv", box / "out/a.comp.spv.reflection.json"));
        EXPECT_TRUE(fs::is_symlink(box / "out/a.comp.spv"));
    }
    box.write("src/b.comp", compute("3"));
    box.write("notes.txt", "mine");
    for (const auto& [target, message] : Statuses{{"../notes.txt", "is not a module, through a link"},
                                                  {"../src/a.comp", "through a link"},
                                                  {"a.comp.spv", "the same file as out/a.comp.spv"}}) {
        box.remove("out/b.comp.spv");
        fs::create_symlink(target, box / "out/b.comp.spv");
        const auto before = box.snapshot(".");
        EXPECT_TRUE(fails_with(box.tool({"src", "-o", "out"}), 1, {message}));
        EXPECT_EQ(box.snapshot("."), before);
    }
}

TEST_F(OwnFiles, EqualOutputsThatWereMadeOneFileAreRefused) {
    box.write("src/b.comp", compute("1"));
    box.cook({"src", "-o", "out"});
    box.remove("out/b.comp.spv");
    fs::create_symlink("a.comp.spv", box / "out/b.comp.spv");
    box.write("src/a.comp", compute("2"));
    EXPECT_TRUE(
        fails_with(box.tool({"src", "-o", "out"}), 1, {"out/b.comp.spv: error: a link makes this the same file"}));
}

TEST_F(OwnFiles, WhatLooksLikeAFileDoesNotBecomeAFolder) {
    box.cook({"src/a.comp", "-o", "A.SPV"});
    EXPECT_TRUE(load_stage(box / "A.SPV"));
    EXPECT_TRUE(fails_with(box.tool({"src/a.comp", "-o", "a.inc"}), 2, {"looks like a file"}));
    EXPECT_TRUE(fails_with(box.tool({"src/a.comp", "--header", "-"}), 2, {"standard stream"}));
    for (const std::string folder : {"a.inc/", "v1.2"}) {
        box.cook({"src/a.comp", "-o", folder});
        EXPECT_TRUE(load_stage(box / concat(folder, "/a.comp.spv")));
    }
}

}  // namespace
}  // namespace shaderc_cook::test
