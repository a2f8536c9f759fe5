// What only Windows has: drives, backslashes, a limit on paths, and files that are held open.
#include <windows.h>

#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

/// As a running game holds a module: others may only read it.
std::shared_ptr<void> held_open(const std::string& path) {
    return {::CreateFileW(std::filesystem::path(path).c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0,
                          nullptr),
            ::CloseHandle};
}

TEST(Windows, APathThatStartsWithASlashIsNoOption) {
    const Sandbox box;
    box.write("src/a.comp", compute("1"));
    const std::string without_drive = box.root().substr(2);
    box.cook({without_drive + "/src", "-o", without_drive + "/out"});
    EXPECT_TRUE(fails_with(box.tool({"verify", without_drive + "/out"}), 0, {}));
}

TEST(WindowsPaths, EverySpellingComesToOne) {
    const std::map<std::string, std::string> spellings{{R"(c:\a\.\b\..\c)", "C:/a/c"},
                                                       {R"(\a)", "D:/a"},
                                                       {"d:a", "D:/work/a"},
                                                       {"E:a", "E:/a"},
                                                       {R"(..\..\a)", "D:/a"},
                                                       {R"(\\?\C:\a)", "C:/a"},
                                                       {R"(\\server\share)", "//server/share/"},
                                                       {R"(\\?\UNC\server\share\..\a)", "//server/share/a"}};
    for (const auto& [spelled, meant] : spellings) EXPECT_EQ(absolute_path(spelled, "D:/work"), meant) << spelled;
    EXPECT_EQ(folder_of("C:/a"), "C:/");
    EXPECT_EQ(folder_of("//server/share/a"), "//server/share/");
    EXPECT_EQ(relative_path("//server/share/a", "//server/share/b"), "../a");
    EXPECT_EQ(relative_path("C:/a", "D:/a"), "C:/a");
    EXPECT_FALSE(is_within("C:/a", "D:/"));
}

TEST(Windows, TakesBackslashesAndAnyScriptAndWritesForwardSlashes) {
    const Sandbox box;
    box.write("шейдеры/影/a.comp", compute("V", "#include <値.glsl>"));
    box.write("lib/値.glsl", "#define V 1\n");
    box.write("arguments.txt", "-I.\\lib\r\n");
    const Finished run = box.cook({".\\шейдеры", "@arguments.txt", "-o", "出力\\", "--report=-"});
    EXPECT_THAT(run.out, AllOf(HasSubstr("\"出力/影/a.comp.spv\""), Not(HasSubstr("\r"))));
    EXPECT_TRUE(box.exists("出力/影/a.comp.spv"));
    box.cook({"шейдеры", "-Ilib", "-o", "出力", "--report=NUL"});
}

TEST(Windows, BorrowsFromAJobserversSemaphoreAndGivesBack) {
    const Sandbox box;
    for (int i = 0; i < 4; ++i) box.write(concat("src/", i, ".comp"), compute("M50 1", endless_macros()));
    const std::string name = concat("shaderc_cook_test_", ::GetCurrentProcessId());
    const std::shared_ptr<void> tokens(::CreateSemaphoreA(nullptr, 1, 1, name.c_str()), ::CloseHandle);
    const auto has_token = [&] {
        return ::WaitForSingleObject(tokens.get(), 0) == WAIT_OBJECT_0 &&
               ::ReleaseSemaphore(tokens.get(), 1, nullptr) != 0;
    };
    Process cook({tool_path, "src", "-o", "out", "-O", "-j2", "--time-limit=1"}, box.root(),
                 {"MAKEFLAGS=--jobserver-auth=" + name});
    EXPECT_TRUE(eventually([&] { return !has_token(); }));
    EXPECT_EQ(cook.wait().status, 1);
    EXPECT_TRUE(has_token());
}

TEST(Windows, HowAPathIsTypedChangesNoOutput) {
    const Sandbox box;
    box.write("src/Lit.comp", compute("1"));
    box.write("src/gone.comp", compute("2"));
    box.cook({"SRC/LIT.COMP", "-o", "Out"});
    box.cook({"src", "-o", "Out"});
    box.remove("src/gone.comp");
    box.cook({"src", "-o", "out"});
    EXPECT_THAT(names_in(box, ".", ".spv"), ElementsAre("Out/Lit.comp.spv"));
}

TEST(Windows, CooksPastTheOldLimitOnPaths) {
    const Sandbox box;
    const std::string deep = concat(std::string(150, 'd'), '/', std::string(150, 'e'));
    ASSERT_TRUE(update_file(box / (deep + "/src/a.comp"), compute("V", "#include \"../v.glsl\"")));
    ASSERT_TRUE(update_file(box / (deep + "/v.glsl"), "#define V 1\n"));
    for (const char* outcome : {"1 cooked", "1 skipped"})
        EXPECT_THAT(box.cook({deep + "/src", "-o", deep + "/out"}).err, HasSubstr(outcome));
    EXPECT_THAT(box.cook({"verify", deep + "/out"}).err, HasSubstr("1 verified"));
}

TEST(Windows, WaitsBrieflyForAnOutputThatIsHeldOpen) {
    const Sandbox box;
    box.write("a.comp", compute("1"));
    box.cook({"a.comp", "-o", "out"});
    const auto before = box.snapshot("out");
    box.write("a.comp", compute("2"));
    auto game = held_open(box / "out/a.comp.spv.reflection.json");
    EXPECT_TRUE(
        fails_with(box.tool({"a.comp", "-o", "out"}), 1, {"out/a.comp.spv.reflection.json: error: cannot write"}));
    game = held_open(box / "out/a.comp.spv");
    EXPECT_TRUE(fails_with(box.tool({"a.comp", "-o", "out"}), 1,
                           {"out/a.comp.spv: error: cannot write", "another program may have it open"}));
    EXPECT_EQ(box.snapshot("out"), before);

    Process cook({tool_path, "a.comp", "-o", "out"}, box.root());
    ASSERT_TRUE(eventually([&] { return box.exists("out/.shaderc-cook-0.tmp"); }));
    game.reset();
    EXPECT_TRUE(fails_with(cook.wait(), 0, {"1 cached"}));
}

TEST(Windows, ADepfileLeavesTheDrivesColonAlone) {
    const Sandbox box;
    box.write("a.comp", compute("1"));
    for (int run = 0; run < 2; ++run) box.cook({box / "a.comp", "-o", box / "a.spv", "--depfile=a.d"});
    EXPECT_THAT(box.read("a.d"), AllOf(testing::StartsWith(std::string(root_of(box.root()))), Not(HasSubstr("\\:")),
                                       Not(HasSubstr("every-time"))));
}

TEST(Windows, WaitingForALockIsSaid) {
    const Sandbox box;
    box.write("a.comp", compute("1"));
    std::optional<LockedFolder> lock = *LockedFolder::open(box / "out");
    Process cook({tool_path, "a.comp", "-o", "out"}, box.root());
    EXPECT_TRUE(eventually([&] { return cook.err().starts_with("out: note: waiting for another process"); }));
    lock.reset();
    EXPECT_TRUE(fails_with(cook.wait(), 0, {"1 cooked"}));
}

}  // namespace
}  // namespace shaderc_cook::test
