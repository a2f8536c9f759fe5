// Cooks on a machine that is short of something, or that was left in an odd state.
#include <csignal>

#include <unistd.h>

#include "platform/linux/cpu_quota.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

class Pressure : public testing::Test {
protected:
    Pressure() {
        for (int i = 0; i < 70; ++i) box.write(concat("src/", i, ".comp"), compute(concat(i)));
    }

    /// "$@" in the script is the cook.
    [[nodiscard]] Finished cook_in_shell(const std::string& script) const {
        return box.run({"bash", "-c", script, "bash", tool_path, "src", "-o", "out", "-O", "-j64"});
    }

    Sandbox box;
};

TEST_F(Pressure, FewDescriptorsMeanFewerWorkers) {
    EXPECT_TRUE(fails_with(cook_in_shell(R"(ulimit -n 24; "$@")"), 0, {"70 cooked"}));
    EXPECT_TRUE(fails_with(cook_in_shell(R"(rm out/*; ulimit -n 24; "$@")"), 0, {"70 cached"}));
}

TEST_F(Pressure, FewProcessesMeanFewerWorkers) {
    // The limit counts all of a user's threads and does not bind root, so the cook runs as a user of its own.
    const Arguments as_root = geteuid() == 0 ? Arguments{} : Arguments{"sudo", "-n"};
    Arguments command = as_root;
    command.emplace_back("true");
    if (box.run({"sh", "-c", join(command, " ")}).status != 0) GTEST_SKIP() << "needs root or sudo";
    std::filesystem::copy(tool_path, box / "cook");
    std::filesystem::permissions(box.root(), std::filesystem::perms::all);
    const std::string user = concat(1'000'000 + getpid());
    command = as_root;
    command.insert(command.end(), {"setpriv", "--reuid=" + user, "env", "ASAN_OPTIONS=detect_leaks=0", "sh", "-c",
                                   "umask 0; exec prlimit --nproc=6 ./cook src -o out -O -j64"});
    EXPECT_TRUE(fails_with(box.run(command), 0, {"70 cooked"}));
}

TEST_F(Pressure, ClosedStreamsAndIgnoredSignalsDoNoHarm) {
    EXPECT_EQ(cook_in_shell(R"("$@" -j2 <&- >&- 2>&-)").status, 0);
    EXPECT_THAT(box.cook({"verify", "out"}).err, HasSubstr("70 verified"));
    EXPECT_TRUE(fails_with(cook_in_shell(R"("$@" --report=- >&-)"), 1, {"cannot write to standard output"}));

    box.write("src/0.comp", compute("M50 1", endless_macros()));
    Process cook({"bash", "-c", R"(trap '' CHLD; ulimit -t 1; exec "$0" src/0.comp)", tool_path}, box.root());
    EXPECT_TRUE(fails_with(cook.wait(), 1, {"the compiler was killed"}));
}

TEST_F(Pressure, WaitingForALockIsSaid) {
    std::filesystem::create_directory(box / "out");
    std::optional<Process> holder(std::in_place, Arguments{"flock", "out", "sh", "-c", "echo held; sleep 600"},
                                  box.root());
    ASSERT_TRUE(eventually([&] { return !holder->out().empty(); }));
    Process cook({tool_path, "src/0.comp", "-o", "out"}, box.root());
    EXPECT_TRUE(eventually([&] { return cook.err().starts_with("out: note: waiting for another process"); }));
    holder.reset();
    EXPECT_TRUE(fails_with(cook.wait(), 0, {"1 cooked"}));
}

TEST_F(Pressure, AnIncludeFolderThatCannotBeSearchedIsNotSkipped) {
    box.write("a.comp", compute("X", "#include <x.glsl>"));
    box.write("second/x.glsl", "#define X 2\n");
    Arguments command{tool_path, "a.comp", "-Ifirst", "-Isecond"};
    EXPECT_TRUE(fails_with(box.run(command), 0, {"first: warning: this include folder does not exist"}));
    box.write("first/x.glsl", "#define X 1\n");
    std::filesystem::permissions(box / "first", std::filesystem::perms::none);
    if (geteuid() == 0) command.insert(command.begin(), {"setpriv", "--bounding-set=-dac_override,-dac_read_search"});
    EXPECT_TRUE(fails_with(box.run(command), 1, {"first/x.glsl: error: cannot read: Permission denied"}));
    std::filesystem::permissions(box / "first", std::filesystem::perms::all);
}

TEST(CpuQuota, IsTheTightestOfTheGroupsAbove) {
    const Sandbox box;
    const auto cores_for = [&](std::string_view membership) {
        box.write("membership", membership);
        return cores_in_quota(box / "membership", box / "groups");
    };
    box.write("groups/ci/cpu.max", "250000 100000\n");
    box.write("groups/ci/job/cpu.max", "800000 100000\n");
    box.write("groups/free/cpu.max", "max 100000\n");
    EXPECT_EQ(cores_for("0::/ci/job/step\n"), 3U);
    EXPECT_EQ(cores_for("0::/free\n"), std::nullopt);

    box.write("groups/cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
    box.write("groups/cpu,cpuacct/cpu.cfs_period_us", "50000\n");
    box.write("groups/cpu,cpuacct/open/cpu.cfs_quota_us", "-1\n");
    EXPECT_EQ(cores_for("5:cpuset:/ci\n4:cpu,cpuacct:/docker/hidden\n0::/\n"), 4U);
    EXPECT_EQ(cores_for("4:cpu,cpuacct:/open\n"), 4U);
}

}  // namespace
}  // namespace shaderc_cook::test
