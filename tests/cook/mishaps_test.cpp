#include <csignal>
#include <deque>
#include <fstream>
#include <random>

#include <unistd.h>

#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

void write_many_stages(const Sandbox& box, int version) {
    box.write("src/value.glsl", concat("#define VALUE ", version, '\n'));
    for (int i = 0; i < 40; ++i)
        box.write(concat("src/", i % 4, '/', i, ".comp"), compute(concat("VALUE + ", i), "#include \"../value.glsl\""));
}

/// The live processes in a group, a zombie not being one.
std::vector<int> members_of_group(int group) {
    std::vector<int> members;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        std::string line;
        if (!std::getline(std::ifstream(entry.path() / "stat"), line) || !is_digit(entry.path().filename().native()[0]))
            continue;
        const auto columns = split(std::string_view(line).substr(line.rfind(')') + 2), ' ');
        if (columns.at(0) != "Z" && columns.at(2) == concat(group)) members.push_back(std::stoi(line));
    }
    return members;
}

/// A stage that keeps the compiler busy for a good part of a second.
std::string slow_stage(std::string_view value) {
    std::string macros = "#define M0\n";
    for (int i = 1; i <= 21; ++i) append(macros, "#define M", i, " M", i - 1, " M", i - 1, '\n');
    return compute(concat("M21 ", value), macros);
}

TEST(Mishaps, AKillAtAnyMomentLeavesNothingTornOrStale) {
    const Sandbox box;
    std::array<std::map<std::string, std::string>, 2> clean;
    for (const std::size_t version : {0U, 1U}) {
        write_many_stages(box, static_cast<int>(version));
        box.cook({"src", "-o", concat("clean", version)});
        clean.at(version) = box.snapshot(concat("clean", version));
    }
    std::mt19937 random(setting("SEED", 1));
    for (unsigned kills = 0, round = 1; kills < setting("KILLS", 12); ++round) {
        box.write("src/value.glsl", concat("#define VALUE ", round % 2, '\n'));
        const bool compiles = random() % 2 == 0;
        Process cook({tool_path, "src", "-o", "out", compiles ? "--force" : "-q"}, box.root());
        std::this_thread::sleep_for(std::chrono::microseconds(random() % (compiles ? 160'000 : 20'000)));
        kill(cook.id(), random() % 4 == 0 ? SIGINT : SIGKILL);
        if (cook.wait().status != 0) ++kills;
        ASSERT_TRUE(eventually([&] { return members_of_group(cook.id()).empty(); }));
        for (const auto& [name, bytes] : box.snapshot("out")) {
            ASSERT_TRUE(name.ends_with(".tmp") || bytes == clean[0].at(name) || bytes == clean[1].at(name)) << name;
        }
        const std::size_t version = random() % 2;
        box.write("src/value.glsl", concat("#define VALUE ", version, '\n'));
        box.cook({"src", "-o", "out"});
        ASSERT_TRUE(box.snapshot("out") == clean.at(version)) << "round " << round;
    }
}

TEST(Mishaps, SeveralCooksCanShareAFolder) {
    const Sandbox box;
    write_many_stages(box, 0);
    box.cook({"src", "-o", "clean"});
    std::deque<Process> cooks;
    for (const char* option : {"-q", "--force", "--shard=1/2", "--shard=2/2"})
        cooks.emplace_back(Arguments{tool_path, "src", "-o", "out", option}, box.root());
    for (Process& cook : cooks) EXPECT_TRUE(fails_with(cook.wait(), 0, {}));
    EXPECT_TRUE(box.snapshot("out") == box.snapshot("clean"));
    EXPECT_THAT(box.cook({"src", "-o", "out"}).err, HasSubstr(" 40 skipped"));
}

TEST(Mishaps, AnEditDuringTheCookIsCookedToo) {
    const Sandbox box;
    const CookedStage edited = box.cook_stage("reference/a.comp", slow_stage("2"));
    box.write("src/a.comp", slow_stage("1"));
    Process cook({tool_path, "src", "-o", "out"}, box.root());
    ASSERT_TRUE(eventually([&] { return members_of_group(cook.id()).size() > 1; }));
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    kill(-cook.id(), SIGSTOP);
    box.write("src/a.comp", slow_stage("2"));
    box.write("src/late.comp", compute("3"));
    kill(-cook.id(), SIGCONT);
    EXPECT_TRUE(fails_with(cook.wait(), 0, {"2 cooked"}));
    EXPECT_EQ(load_stage(box / "out/a.comp.spv")->code, edited.code);
}

TEST(Mishaps, AFullDiskReplacesNothing) {
    const Sandbox box;
    box.write("a.comp", compute("1"));
    box.cook({"a.comp", "-o", "out"});
    const auto before = box.snapshot("out");
    box.write("a.comp", compute("2", concat("// ", std::string(9000, 'x'))));
    EXPECT_TRUE(fails_with(box.run({"prlimit", "--fsize=4096", tool_path, "a.comp", "-g", "-o", "out"}), 1,
                           {"out/a.comp.spv: error: cannot write"}));
    EXPECT_EQ(box.snapshot("out"), before);
    EXPECT_TRUE(fails_with(box.tool({"a.comp", "-o", "out", "--report=/dev/full"}), 1, {"No space left"}));
}

TEST(Mishaps, AReadOnlyFolderFailsUnlessItIsOnlyTheCache) {
    const Sandbox box;
    box.write("a.comp", compute("1"));
    box.cook({"a.comp", "-o", "out", "--cache-dir=cache"});
    ASSERT_EQ(box.run({"chmod", "-R", "a-w", "out", "cache"}).status, 0);
    const auto unprivileged = [&](Arguments arguments) {
        arguments.insert(arguments.begin(), {tool_path, "a.comp", "--cache-dir=cache"});
        if (geteuid() == 0) arguments.insert(arguments.begin(), {"setpriv", "--bounding-set=-dac_override"});
        return box.run(arguments);
    };
    EXPECT_TRUE(fails_with(unprivileged({"-o", "elsewhere"}), 0, {"1 cached"}));
    EXPECT_TRUE(fails_with(unprivileged({"-o", "out", "-g"}), 1, {"cannot write: Permission denied"}));
    ASSERT_EQ(box.run({"chmod", "-R", "u+w", "."}).status, 0);
}

}  // namespace
}  // namespace shaderc_cook::test
