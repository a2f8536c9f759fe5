#include "linux/cache_server.hpp"

namespace shaderc_cook::test {
namespace {

/// The code block of a page under docs/ that starts with `first_line`.
std::string recipe(const std::string& page, std::string_view first_line) {
    const std::string text = read_whole(source_root / ("docs/" + page));
    const std::size_t start = text.find(concat('\n', first_line));
    if (start == std::string::npos) throw std::runtime_error(concat("no recipe ", first_line));
    return text.substr(start + 1, text.find("```", start) - start - 1);
}

class Recipes : public testing::Test {
protected:
    Recipes() {
        box.write("shaders/a.comp",
                  stage_with(concat("#include <", header,
                                    ">\n#include \"size.glsl\"\nlayout(local_size_x = SIZE + MORE) in;")));
        box.write("lib/" + header, "#define MORE 0\n");
        box.write("lib/size.glsl", "#define SIZE 1\n");
    }

    /// With the tool on the PATH.
    [[nodiscard]] Finished run(Arguments command) const {
        command.insert(command.begin(),
                       {"sh", "-c", R"(PATH="$0:$PATH" exec "$@")", std::filesystem::path(tool_path).parent_path()});
        return box.run(command);
    }

    void expect_to_follow_changes(const Arguments& build, int builds_to_settle = 1) const {
        const auto size_after_build = [&](const std::string& stage = "a.comp") {
            for (int round = 0; round < builds_to_settle; ++round) EXPECT_TRUE(fails_with(run(build), 0, {}));
            const Finished idle = run(build);
            EXPECT_THAT(idle.out + idle.err, Not(HasSubstr("skipped")));
            let_stamps_settle();
            return load_stage(box / concat("build/spv/", stage, ".spv"))->sidecar.reflection.workgroup_size.value()[0];
        };
        EXPECT_EQ(size_after_build(), 1U);
        box.write("lib/" + header, "#define MORE 10\n");
        EXPECT_EQ(size_after_build(), 11U);
        box.write("shaders/size.glsl", "#define SIZE 2\n");
        EXPECT_EQ(size_after_build(), 12U);
        box.write("shaders/b.comp", stage_with(""));
        EXPECT_EQ(size_after_build("b.comp"), 1U);
        for (const char* output : {"build/spv/b.comp.spv.reflection.json", "build/spv"}) {
            box.remove(output);
            EXPECT_EQ(size_after_build("b.comp"), 1U);
        }
        box.remove("shaders/size.glsl");
        EXPECT_EQ(run(build).status, 0);
        EXPECT_EQ(load_stage(box / "build/spv/a.comp.spv")->sidecar.reflection.workgroup_size.value()[0], 11U);
        box.write("lib/size.glsl", "#error\n");
        for (int attempt = 0; attempt < 2; ++attempt) EXPECT_NE(run(build).status, 0);
    }

    void use_header_name(const std::string& name) {
        box.replace("shaders/a.comp", header, name);
        std::filesystem::rename(box / ("lib/" + header), box / ("lib/" + name));
        header = name;
    }

    /// The shell commands of a workflow's steps.
    [[nodiscard]] static Strings commands_of(const std::string& workflow) {
        Strings commands;
        for (const std::string_view line : split(workflow, '\n')) {
            if (trimmed(line).starts_with("- run: ")) commands.emplace_back(trimmed(line).substr(7));
        }
        return commands;
    }

    std::string header = "my more.glsl";
    Sandbox box;
};

TEST_F(Recipes, Makefile) {
    use_header_name("a #b $c:d.glsl");
    box.write("Makefile", recipe("build-systems.md", "# Makefile"));
    expect_to_follow_changes({"make"});
    box.write("lib/size.glsl", "#define SIZE 1\n");
    ASSERT_EQ(run({"make"}).status, 0);
    box.remove("build/shaders.d");
    EXPECT_THAT(run({"make"}).err, HasSubstr("2 skipped"));
}

TEST_F(Recipes, Ninja) {
    use_header_name("a #b $c:d.glsl");
    box.write("build.ninja", recipe("build-systems.md", "# build.ninja"));
    expect_to_follow_changes({"ninja"});
}

TEST_F(Recipes, CustomCommand) {
    box.write("CMakeLists.txt", "cmake_minimum_required(VERSION 4.4)\nproject(game NONE)\n" +
                                    recipe("build-systems.md", "# CMakeLists.txt"));
    for (const char* generator : {"-GNinja", "-GUnix Makefiles"}) {
        for (const char* made : {"build", "shaders/b.comp"}) box.remove(made);
        box.write("lib/" + header, "#define MORE 0\n");
        box.write("lib/size.glsl", "#define SIZE 1\n");
        ASSERT_EQ(run({"cmake", generator, "-Bbuild"}).status, 0);
        expect_to_follow_changes({"cmake", "--build", "build"});
    }
}

TEST_F(Recipes, ARetargetedLinkIsNoticed) {
    std::filesystem::copy(box / "lib", box / "v2");
    std::filesystem::rename(box / "lib", box / "v1");
    box.write("v2/size.glsl", "#define SIZE 2\n");
    box.write("Makefile", recipe("build-systems.md", "# Makefile"));
    for (const std::uint32_t version : {1U, 2U}) {
        box.remove("lib");
        std::filesystem::create_directory_symlink(concat('v', version), box / "lib");
        ASSERT_EQ(run({"make"}).status, 0);
        EXPECT_EQ(load_stage(box / "build/spv/a.comp.spv")->sidecar.reflection.workgroup_size.value()[0], version);
    }
}

TEST_F(Recipes, APathThatMakeWouldRunStaysText) {
    use_header_name("x;touch hacked;.glsl");
    box.write("Makefile", recipe("build-systems.md", "# Makefile"));
    EXPECT_TRUE(fails_with(run({"make"}), 0, {"a depfile cannot name this path"}));
    box.write("lib/" + header, "#define MORE 4\n");
    EXPECT_EQ(run({"make"}).status, 0);
    EXPECT_FALSE(box.exists("hacked"));
    EXPECT_EQ(load_stage(box / "build/spv/a.comp.spv")->sidecar.reflection.workgroup_size.value()[0], 5U);
}

TEST_F(Recipes, WorkBesidePhonyTargetsAndDeclaredOutputs) {
    box.write("shaders.cpp", "Make must not build the folder from this");
    box.write("Makefile", ".PHONY: shaders\nshaders: build/shaders.stamp\n" + recipe("build-systems.md", "# Makefile"));
    expect_to_follow_changes({"make"});

    for (const char* made : {"build", "shaders/b.comp"}) box.remove(made);
    box.write("lib/" + header, "#define MORE 0\n");
    box.write("lib/size.glsl", "#define SIZE 1\n");
    box.write("build.ninja",
              recipe("build-systems.md", "# build.ninja") + "build shaders: phony build/shaders.stamp\n");
    box.replace("build.ninja", "stamp: cook", "stamp | build/spv/a.comp.spv: cook");
    // Ninja 1.12 dates a rule by its start when a declared output is unchanged.
    expect_to_follow_changes({"ninja"}, 2);
}

TEST_F(Recipes, SeeNewFilesInTheWorkingFolder) {
    box.write("shaders/Makefile", "s.stamp:\n\tshaderc-cook . -I../lib --stamp $@ --depfile s.d\n-include s.d\n");
    const Arguments make{"make", "-Cshaders"};
    ASSERT_EQ(run(make).status, 0);
    EXPECT_THAT(run(make).out, HasSubstr("up to date"));
    box.write("shaders/size.glsl", "#define SIZE 2\n");
    ASSERT_EQ(run(make).status, 0);
    EXPECT_EQ(load_stage(box / "shaders/a.comp.spv")->sidecar.reflection.workgroup_size.value()[0], 2U);
}

TEST_F(Recipes, NoHeadersNameStopsABuildOrHidesAnEdit) {
    const std::string cook = "shaderc-cook shaders -I. -o b/spv --stamp b/s --depfile b/s.d";
    box.write("Makefile", concat("b/s:\n\t", cook, "\n-include b/s.d\n"));
    box.write("build.ninja", concat("rule c\n  command = ", cook, "\n  depfile = b/s.d\nbuild b/s: c\n"));
    box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 4.4)
        project(game NONE)
        add_custom_command(OUTPUT s DEPFILE s.d COMMAND shaderc-cook ../shaders -I.. -o ../b/spv --stamp s --depfile s.d)
        add_custom_target(shaders ALL DEPENDS s))");
    ASSERT_EQ(run({"cmake", "-GUnix Makefiles", "-Bc"}).status, 0);
    std::uint32_t size = 0;
    for (const std::string name : {"include", "define x.h", ".POSIX", "~", "-lm", "a:b", "a#b", "$(error)",
                                   "a:", "x(y z", "b/s)", "a|b", "tab\t.h", "c.o"}) {
        box.write("shaders/a.comp", stage_with(concat("#include <", name, ">\nlayout(local_size_x = SIZE) in;")));
        for (const Arguments& build : {Arguments{"make"}, Arguments{"ninja"}, Arguments{"make", "-Cc"}}) {
            for (int edit = 0; edit < 2; ++edit) {
                box.write(name, concat("#define SIZE ", size = size % 2 + 1, '\n'));
                EXPECT_TRUE(fails_with(run(build), 0, {})) << name;
                EXPECT_EQ(load_stage(box / "b/spv/a.comp.spv")->sidecar.reflection.workgroup_size.value()[0], size)
                    << name;
            }
        }
    }
}

TEST_F(Recipes, GitHubActionsCommands) {
    box.write("shaders/shaderc-cook.json",
              R"({"output": "../build/spv", "includeDirs": ["../lib"], "matrix": {"N": [1, 2, 3, 4, 5, 6]}})");
    const Strings sharded = commands_of(recipe("ci.md", "# .github/workflows/sharded.yml"));
    ASSERT_EQ(sharded.size(), 2U);
    const CacheServer server;
    const auto run_job = [&](const char* shard, const std::string& command) {
        box.remove("build");
        return run({"env", shard, "SHADERC_COOK_REMOTE_CACHE=" + server.url(), write_token, "sh", "-c", command});
    };
    for (const char* shard : {"SHARD=1", "SHARD=2", "SHARD=3", "SHARD=4"})
        ASSERT_EQ(run_job(shard, sharded[0]).status, 0);
    EXPECT_TRUE(fails_with(run_job("SHARD=", sharded[1]), 0, {"cook: 6 cached (6 remote)"}));
    box.remove("build");
    for (const char* first_line : {"# .github/workflows/build.yml", "# .github/workflows/check.yml"}) {
        EXPECT_TRUE(
            fails_with(run({"sh", "-c", commands_of(recipe("ci.md", first_line)).at(0)}), 0, {"shaderc-cook: 6 "}));
    }
}

}  // namespace
}  // namespace shaderc_cook::test
