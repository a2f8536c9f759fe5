// Tests that look at the tool's processes through /proc, or need one of Linux's own means to go wrong.
#include <csignal>
#include <fstream>
#include <random>
#include <sstream>

#include <fnmatch.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "plan/name_pattern.hpp"
#include "platform/files.hpp"
#include "shaderc_cook/stable_hash.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

bool has_started_a_worker(const Process& cook) {
    return split(trimmed(Sandbox().run({"pgrep", "-g", concat(cook.id())}).out), '\n').size() > 1;
}

/// A stage that keeps the compiler busy for a good part of a second.
std::string slow_stage(std::string_view value) {
    std::string macros = "#define M0\n";
    for (int i = 1; i <= 21; ++i) append(macros, "#define M", i, " M", i - 1, " M", i - 1, '\n');
    return compute(concat("M21 ", value), macros);
}

TEST(Mishaps, AnEditDuringTheCookIsCookedToo) {
    const Sandbox box;
    const CookedStage edited = box.cook_stage("reference/a.comp", slow_stage("2"));
    box.write("src/a.comp", slow_stage("1"));
    Process cook({tool_path, "src", "-o", "out"}, box.root());
    ASSERT_TRUE(eventually([&] { return has_started_a_worker(cook); }));
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    kill(-cook.id(), SIGSTOP);
    box.write("src/a.comp", slow_stage("2"));
    box.write("src/late.comp", compute("3"));
    kill(-cook.id(), SIGCONT);
    EXPECT_TRUE(fails_with(cook.wait(), 0, {}));
    EXPECT_EQ(load_stage(box / "out/a.comp.spv")->code, edited.code);
    EXPECT_TRUE(load_stage(box / "out/late.comp.spv"));
}

TEST(Mishaps, AStoppedCompilerDoesNotFailThoseThatWaitForItsModule) {
    const Sandbox box;
    box.write("a.comp", slow_to_optimize());
    box.write("shaderc-cook.json", R"({"output": "out", "matrix": {"N": [1, 2]}})");
    Process cook({tool_path, "-O", "-j2", "--time-limit=8"}, box.root());
    // /proc/locks lists a lock's holder first.
    std::vector<std::string> users;
    ASSERT_TRUE(eventually([&] {
        const std::string inode =
            concat(':', stamp_of(box / "out/.shaderc-cook/shaderc-cook.cache/entries/locks").id.inode, ' ');
        users.clear();
        std::ifstream locks("/proc/locks");
        for (std::string line; std::getline(locks, line);) {
            if (line.contains(inode)) users.push_back(line.substr(line.find("WRITE") + 5));
        }
        return !users.empty();
    }));
    kill(std::stoi(users[0]), SIGSTOP);
    EXPECT_TRUE(fails_with(cook.wait(), 1, {"time limit", "1 cooked, 1 failed"}));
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

TEST(Mishaps, CopiedWorkersDieWithTheToolToo) {
    const Sandbox box;
    for (int i = 0; i < 300; ++i)
        box.write(concat("src/", i, ".comp"), i % 100 == 99 ? compute("M50 1", endless_macros()) : compute("1"));
    box.write("src/other.comp", "#version 310 es\nvoid main() {}\n");
    Process cook({tool_path, "src", "-o", "out", "-j6"}, box.root());
    ASSERT_TRUE(eventually([&] { return box.exists("out/other.comp.spv") && box.exists("out/98.comp.spv"); }));
    cook.signal(SIGKILL);
    cook.wait();
    EXPECT_TRUE(eventually([&] { return !has_workers_left(cook); }));
}

TEST(Limits, APipeIsNoSource) {
    const Sandbox box;
    box.write("fifo.comp", compute("1", "#include \"pipe\""));
    for (const char* name : {"pipe", "pipe.comp"}) ASSERT_EQ(mkfifo((box / name).c_str(), 0600), 0);
    EXPECT_TRUE(fails_with(box.tool({"."}), 1,
                           {"fifo.comp:2: error: cannot include \"pipe\": it is not a regular file",
                            "pipe.comp: error: cannot read: not a regular"}));
}

// A poller would sit in a call that has a time-out, however long.
TEST(Watcher, SleepsWithNoTimeOutWhileNothingHappens) {
    const Sandbox box;
    box.write("src/a.comp", compute("1"));
    const Process watcher({tool_path, "src", "-o", "out", "--watch"}, box.root());
    ASSERT_TRUE(eventually([&] { return !watcher.err().empty(); }));
    EXPECT_TRUE(eventually([&] {
        std::istringstream call(read_whole(concat("/proc/", watcher.id(), "/syscall")));
        long number = 0;
        std::array<std::uint64_t, 3> arguments{};
        call >> number >> std::hex >> arguments[0] >> arguments[1] >> arguments[2];
        return call && number == SYS_ppoll && arguments[2] == 0;
    }));
    EXPECT_THAT(read_whole(concat("/proc/", watcher.id(), "/status")), HasSubstr("Threads:\t1\n"));
}

TEST(NamePatterns, MeanWhatTheyDoToTheCLibrary) {
    std::mt19937 random(setting("SEED", 1));
    const auto text_of = [&](const Strings& pieces) {
        std::string text;
        for (auto count = random() % 6; count > 0; --count) text += pieces[random() % pieces.size()];
        return text;
    };
    for (int round = 0; round < 20'000; ++round) {
        const std::string pattern =
            text_of({"a", "B", "*", "?", "[a-c]", "[!b]", "[^A-B]", "[]a]", "[a-]", "]"}) + text_of({"", "", "[", "c"});
        const std::string name = text_of({"a", "b", "C", "-", "]", "["});
        ASSERT_EQ(name_matches(pattern, name), fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0)
            << pattern << ' ' << name;
    }
}

TEST(Processes, AWatcherReportsAnEditThatAnotherCookReachedFirst) {
    const Sandbox box;
    box.write("a.comp", compute("1"));
    box.write("b.comp", compute("1"));
    box.write("shaderc-cook.json", R"({"output": "out", "programs": {"a": ["a.comp"]}})");
    Process watcher({tool_path, "--watch", "--report=-"}, box.root());
    ASSERT_TRUE(eventually([&] { return watcher.out().ends_with('\n'); }));
    const std::size_t told = watcher.out().size();
    watcher.signal(SIGSTOP);
    box.write("a.comp", compute("2"));
    box.remove("b.comp");
    const JsonNode other = report_of(box, {});
    EXPECT_EQ(at(at(other, "programs").children.at(0), "codeChanged").number, 1);
    watcher.signal(SIGCONT);

    // It may have been stopped in the middle of a cook, and so tell of the two changes on two lines.
    ASSERT_TRUE(
        eventually([&] { return watcher.out().find(R"("removed": ["out/b.comp.spv)", told) != std::string::npos; }));
    const std::string hash = to_hex(load_sidecar(box / "out/a.comp.spv.reflection.json")->spirv_hash);
    ASSERT_TRUE(eventually(
        [&] { return watcher.out().find(hash, told) != std::string::npos && watcher.out().ends_with('\n'); }));
    const std::string out = watcher.out();
    const std::size_t start = out.rfind('\n', out.find(hash, told)) + 1;
    const JsonNode line = parse_json(out.substr(start, out.find('\n', start) - start));
    for (const char* list : {"stages", "programs"}) {
        EXPECT_EQ(at(at(line, list).children.at(0), "codeChanged").number, 1) << list;
        EXPECT_EQ(at(at(line, list).children.at(0), "interfaceChanged").number, 0) << list;
    }
}

}  // namespace
}  // namespace shaderc_cook::test
