// A cook inside a parallel build runs no more compilers than it has tokens for, and loses none of them.
#include <csignal>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/descriptor.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

class Jobserver : public testing::Test {
protected:
    Jobserver() {
        EXPECT_EQ(mkfifo((box / "job tokens").c_str(), 0600), 0);
        tokens = Descriptor(open((box / "job tokens").c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
    }

    void write_stages(const std::string& text) const {
        for (int i = 0; i < 6; ++i) box.write(concat("src/", i, ".comp"), text);
    }

    [[nodiscard]] int free_tokens() const {
        int count = -1;
        ioctl(tokens.number(), FIONREAD, &count);
        return count;
    }

    [[nodiscard]] std::string take_tokens() const {
        std::string all(static_cast<std::size_t>(free_tokens()), '\0');
        EXPECT_TRUE(tokens.read_fully(all));
        std::sort(all.begin(), all.end());
        return all;
    }

    [[nodiscard]] std::size_t compilers_of(const Process& cook) const {
        const std::string found = box.run({"pgrep", "-P", concat(cook.id())}).out;
        return static_cast<std::size_t>(std::count(found.begin(), found.end(), '\n'));
    }

    Sandbox box;
    Descriptor tokens;
    const Arguments command{tool_path, "src", "-o", "out", "-O", "-j4"};
    const Arguments in_build{"MAKEFLAGS= -j4 --jobserver-auth=-2,-2 --jobserver-auth=fifo:job\\ tokens"};
};

TEST_F(Jobserver, EachFurtherCompilerWaitsForATokenAndASignalReturnsThem) {
    write_stages(compute("M50 1", endless_macros()));
    Process cook(command, box.root(), in_build);
    ASSERT_TRUE(eventually([&] { return compilers_of(cook) != 0; }));
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    EXPECT_EQ(compilers_of(cook), 1U);
    ASSERT_TRUE(tokens.write_all("ab"));
    ASSERT_TRUE(eventually([&] { return compilers_of(cook) == 3 && free_tokens() == 0; }));
    cook.signal(SIGTERM);
    EXPECT_EQ(cook.wait().status, 128 + SIGTERM);
    EXPECT_EQ(take_tokens(), "ab");
}

TEST_F(Jobserver, TokensComeBackAfterSuccessAndFailure) {
    for (const auto& [value, status] : {std::pair("1", 0), std::pair("missing", 1)}) {
        write_stages(compute(value));
        ASSERT_TRUE(tokens.write_all("abcdefgh"));
        EXPECT_EQ(box.run(command, in_build).status, status);
        EXPECT_EQ(take_tokens(), "abcdefgh");
    }
}

TEST_F(Jobserver, APipeOfDataIsLeftAlone) {
    write_stages(compute("1"));
    const Finished run = box.run({"sh", "-c", R"(echo data | { "$0" src -o out -O -j4 && cat; })", tool_path},
                                 {"MAKEFLAGS=--jobserver-auth=0,0"});
    EXPECT_EQ(run.out, "data\n") << run;
}

TEST_F(Jobserver, MakeLendsItsSlotsOnlyToRecipesThatAskForThem) {
    write_stages(compute("M50 1", endless_macros()));
    box.write("Makefile",
              concat("COOK = echo $$$$ > id; exec '", tool_path, "' src -o out -O -j4\n",
                     "aware:\n\t+$(COOK)\nunaware:\n\tMAKEFLAGS=--jobserver-auth=3,4; export MAKEFLAGS; $(COOK)\n"));
    for (const auto& [goal, wanted] : {std::pair("aware", 2), std::pair("unaware", 4)}) {
        box.write("id", "");
        Process make({"make", "-j2", goal}, box.root(), {"MAKEFLAGS="});
        const auto has_them = [&, count = wanted] {
            const std::string found = box.run({"pgrep", "-P", std::string(trimmed(box.read("id")))}).out;
            return std::count(found.begin(), found.end(), '\n') == count;
        };
        ASSERT_TRUE(eventually(has_them)) << goal;
        std::this_thread::sleep_for(std::chrono::milliseconds(300));
        EXPECT_TRUE(has_them()) << goal;
        make.signal(SIGTERM);
        EXPECT_THAT(make.wait().err, Not(HasSubstr("jobserver tokens")));
    }
}

}  // namespace
}  // namespace shaderc_cook::test
