#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

class CMakeFunction : public testing::TestWithParam<const char*> {
protected:
    void configure(std::string_view body, const Arguments& more = {}) const {
        ASSERT_TRUE(fails_with(try_to_configure(body, more), 0, {}));
    }

    [[nodiscard]] Finished try_to_configure(std::string_view body, Arguments more = {}) const {
        box.write("my project/CMakeLists.txt",
                  concat("cmake_minimum_required(VERSION 3.25)\nproject(game CXX)\ninclude(\"", source_root.path,
                         "/tools/cmake/ShadercCook.cmake\")\n", body));
        more.insert(more.begin(), {"cmake", "-G", GetParam(), "-Smy project", "-Bmy build", "-DCMAKE_BUILD_TYPE=Debug",
                                   "-DSHADERC_COOK_EXECUTABLE=" + tool_path});
        return box.run(more);
    }

    [[nodiscard]] Finished build() const { return box.run({"cmake", "--build", "my build", "--config", "Debug"}); }

    /// One build must be enough, and a second must rewrite nothing.
    void build_to_rest() const {
        ASSERT_TRUE(fails_with(build(), 0, {}));
        const auto stamps = [&] {
            return std::tuple(box.stamps("my build/spv"), box.stamps("my build/shaders.cook"),
                              box.stamps("my build/bin"));
        };
        const auto before = stamps();
        ASSERT_EQ(build().status, 0);
        EXPECT_EQ(stamps(), before);
    }

    [[nodiscard]] std::uint32_t size_after_build(const std::string& stage = "a.comp") const {
        build_to_rest();
        return load_stage(box / concat("my build/spv/", stage, ".spv"))->sidecar.reflection.workgroup_size.value()[0];
    }

    Sandbox box;
    const std::string sized_stage = stage_with("#include \"size.glsl\"\nlayout(local_size_x = SIZE + EXTRA(0, 0)) in;");
};

TEST_P(CMakeFunction, MakesAPackCSourceAndAWatchTarget) {
    box.write("my project/shaders/a.comp", compute("1"));
    box.write("my project/main.c",
              "#include \"s_embedded.h\"\nint main(void) { return shaders_find(\"a.comp\", 0, 0, 0) == 0; }\n");
    const std::string body =
        "shaderc_cook(shaders SOURCES shaders PACK game.pack EMBED s.c INSTALL_DESTINATION data)\n"
        "add_executable(game main.c)\ntarget_link_libraries(game PRIVATE shaders)\n";
    EXPECT_TRUE(fails_with(try_to_configure(body), 1, {"add C to the languages"}));
    configure("enable_language(C)\n" + body);
    build_to_rest();
    ASSERT_EQ(box.run({"cmake", "--install", "my build", "--config", "Debug", "--prefix", "installed"}).status, 0);
    EXPECT_THAT(names_in(box, "installed"), ElementsAre("data/game.pack"));

    Process watcher({"cmake", "--build", "my build", "--config", "Debug", "--target", "shaders_watch"}, box.root());
    ASSERT_TRUE(eventually([&] { return (watcher.out() + watcher.err()).find("1 skipped") != std::string::npos; }))
        << watcher.out();
    const std::string before = box.read("my build/game.pack");
    box.write("my project/shaders/a.comp", compute("2"));
    EXPECT_TRUE(eventually([&] { return box.read("my build/game.pack") != before; }));
    ::kill(-watcher.id(), SIGINT);  // As Ctrl+C does.
}

TEST_P(CMakeFunction, OneBuildIsEnoughAfterAnyChange) {
    box.write("my project/shaders/a.comp", sized_stage);
    box.write("my project/my lib/size.glsl", "#define SIZE 1\n");
    configure(R"cmake(shaderc_cook(shaders SOURCES shaders INCLUDE_DIRS "my lib" OUTPUT_DIR ${CMAKE_BINARY_DIR}/spv
        DEFINES "$<$<CONFIG:Debug>:EXTRA(a$<COMMA>b)=${EXTRA}>" "$<$<CONFIG:Release>:SIZE=oops>" "TEXT=$(HOME) %"
        OPTIMIZE $<IF:$<CONFIG:Debug>,none,performance> DEBUG $<CONFIG:Debug> TARGET_ENV vulkan1.1 INSTALL_DESTINATION share/spv))cmake",
              {"-DEXTRA=0"});
    EXPECT_EQ(size_after_build(), 1U);
    EXPECT_THAT(box.read("my build/spv/a.comp.spv"), HasSubstr("#define SIZE 1"));
    box.write("my project/my lib/size.glsl", "#define SIZE 2\n");
    EXPECT_EQ(size_after_build(), 2U);
    box.write("my project/shaders/new/b.comp", sized_stage);
    EXPECT_EQ(size_after_build("new/b.comp"), 2U);
    box.write("my project/shaders/size.glsl", "#define SIZE 3\n");
    EXPECT_EQ(size_after_build(), 3U);
    box.remove("my project/shaders/size.glsl");
    EXPECT_EQ(size_after_build(), 2U);
    box.remove("my build/spv/a.comp.spv");
    EXPECT_EQ(size_after_build(), 2U);
    box.replace("my project/CMakeLists.txt", "${EXTRA}", "10");
    EXPECT_EQ(size_after_build(), 12U);

    ASSERT_EQ(box.run({"cmake", "--install", "my build", "--config", "Debug", "--prefix", "installed"}).status, 0);
    EXPECT_EQ(box.snapshot("installed/share/spv"), box.snapshot("my build/spv"));

    box.write("my project/my lib/size.glsl", "\n#error broken\n");
    const Finished failed = build();
    EXPECT_NE(failed.status, 0);
    EXPECT_THAT(failed.out + failed.err, HasSubstr(box.root() + "/my project/my lib/size.glsl:2: error:"));
}

TEST_P(CMakeFunction, LinkingBringsTheHeaderAndTheModules) {
    box.write("my project/a.comp", compute("1"));
    box.write("my project/dropped.comp", compute("2"));
    box.write("my project/ui/b.comp", stage_with("layout(local_size_x = 7) in;"));
    box.write("my project/ui/shaderc-cook.json", "{}");
    box.write("my project/main.cpp", R"(#include "gpu.hpp"
#include "gpu_embedded.hpp"
#include "ui.hpp"
int main() { return shaders::embedded::find("a.comp") ? sizeof(shaders::a_comp::Result) + ui::b_comp::workgroup_size[0] : 0; }
)");
    configure(R"(shaderc_cook(shaders SOURCES a.comp dropped.comp OUTPUT_DIR spv HEADER gpu.hpp EMBED gpu.cpp)
                 shaderc_cook(interface MANIFEST ui/shaderc-cook.json HEADER ui.hpp NAMESPACE ui)
                 add_executable(game main.cpp)
                 set_target_properties(game PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:bin>)
                 target_link_libraries(game PRIVATE shaders interface))");
    build_to_rest();
    EXPECT_EQ(box.run({box / "my build/bin/game"}).status, 4 + 7);
    box.replace("my project/a.comp", "int result;", "int result; int more;");
    box.replace("my project/CMakeLists.txt", " dropped.comp", "");
    build_to_rest();
    EXPECT_EQ(box.run({box / "my build/bin/game"}).status, 8 + 7);
    EXPECT_THAT(names_in(box, "my build/spv", ".spv"), ElementsAre("a.comp.spv"));

    box.replace("my project/a.comp", "= 1", "= 5");
    EXPECT_THAT(build().out, AllOf(HasSubstr("gpu.cpp.o"), Not(HasSubstr("main.cpp.o"))));
    EXPECT_EQ(box.run({"cmake", "--build", "my build", "--target", "interface"}).status, 0);
}

TEST_P(CMakeFunction, ACrossBuildUsesTheHostsTool) {
    box.write("my project/a.comp", compute("1"));
    configure("add_executable(shaderc_cook::cli IMPORTED)\nshaderc_cook(shaders SOURCES . OUTPUT_DIR spv)",
              {"-DCMAKE_SYSTEM_NAME=Generic"});
    build_to_rest();
    EXPECT_TRUE(load_stage(box / "my build/spv/a.comp.spv"));
}

TEST_P(CMakeFunction, TakesListsAndGeneratorExpressionsAnywhere) {
    box.write("my project/sha,ders/a.comp",
              stage_with("#include <c.glsl>\nlayout(local_size_x = A + B + C + D + E) in;"));
    box.write("my project/first/c.glsl", "#define C 4\n");
    box.write("my project/second/c.glsl", "#error\n");
    configure(R"cmake(set(list A=1 -DB=2)
        shaderc_cook(shaders SOURCES "$<$<CONFIG:Debug>:sha,ders>" $<$<CONFIG:Release>:absent> OUTPUT_DIR spv
                     INCLUDE_DIRS "$<$<CONFIG:Debug>:first;${CMAKE_SOURCE_DIR}/second>" ${nothing}
                     DEFINES "${list}" "$<$<CONFIG:Debug>:D=8;E=17 -A>" DEBUG "${nothing}"))cmake");
    EXPECT_EQ(size_after_build(), 31U);
}

TEST_P(CMakeFunction, RefusesWhatItWouldDrop) {
    for (const auto& [arguments, message] : Statuses{{"DEFINES CHECKS DEBUG FOG", "not FOG"},
                                                     {"DEFINES CHECKS DEBUG", "DEBUG has no value"},
                                                     {"HEADER a.hpp HEADER b.hpp", "HEADER is given twice"},
                                                     {"TARGET_ENV \"a;b\"", "takes one value"},
                                                     {"NAMESPACE gpu", "needs HEADER"},
                                                     {"DEFINES \"A\\n-O\"", "line break"}}) {
        EXPECT_TRUE(fails_with(try_to_configure(concat("shaderc_cook(s SOURCES . ", arguments, ')')), 1, {message}));
    }
}

TEST_P(CMakeFunction, FitsIntoTheBuildGraph) {
    box.write("my project/template.txt",
              stage_with("#include <one.glsl>\n#include <two.glsl>\nlayout(local_size_x = X) in;"));
    box.write("my project/one.txt", "#define X 1\n");
    configure(R"(set(copy ${CMAKE_COMMAND} -E copy)
        set(template ${CMAKE_SOURCE_DIR}/template.txt)
        add_custom_command(OUTPUT two.glsl COMMAND ${CMAKE_COMMAND} -E touch two.glsl)
        shaderc_cook(shaders SOURCES a.comp INCLUDE_DIRS ${CMAKE_BINARY_DIR} DEPENDS two.glsl OUTPUT_DIR spv)
        add_custom_command(OUTPUT a.comp COMMAND ${copy} ${template} a.comp DEPENDS ${template})
        shaderc_cook(again SOURCES $<$<CONFIG:Debug>:a.comp> INCLUDE_DIRS ${CMAKE_BINARY_DIR} OUTPUT_DIR $<$<CONFIG:Release>:x>)
        add_dependencies(again shaders)
        add_custom_target(slow COMMAND ${CMAKE_COMMAND} -E sleep 0.2 COMMAND ${copy} ${CMAKE_SOURCE_DIR}/one.txt one.glsl)
        add_dependencies(shaders slow)
        add_custom_command(OUTPUT later.spv COMMAND ${copy} spv/a.comp.spv later.spv DEPENDS spv/a.comp.spv)
        add_custom_target(later ALL DEPENDS later.spv))");
    const auto size_in_copy = [&] {
        EXPECT_TRUE(fails_with(box.run({"cmake", "--build", "my build", "--target", "later", "again"}), 0, {}));
        return load_stage(box / "my build/later.spv", box / "my build/spv/a.comp.spv.reflection.json")
            ->sidecar.reflection.workgroup_size.value()[0];
    };
    EXPECT_EQ(size_in_copy(), 1U);
    box.write("my project/one.txt", "#define X 2\n");
    EXPECT_EQ(size_in_copy(), 2U);
    box.replace("my project/template.txt", "= X", "= X + 1");
    EXPECT_EQ(size_in_copy(), 3U);
    EXPECT_THAT(names_in(box, "my build/again.cook", ".spv"), testing::SizeIs(1));
}

INSTANTIATE_TEST_SUITE_P(Generators, CMakeFunction, testing::Values("Ninja", "Ninja Multi-Config", "Unix Makefiles"),
                         [](const auto& generator) {
                             return join(split(join(split(generator.param, ' '), ""), '-'), "");
                         });

}  // namespace
}  // namespace shaderc_cook::test
#include <csignal>
