#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

class Watch : public testing::Test {
protected:
    Watch() {
        box.write("p/src/a.comp", compute("VALUE", "#include \"value.glsl\""));
        box.write("elsewhere/value.glsl", "#define VALUE 1\n");
        box.write("p/shaderc-cook.json",
                  R"({"sources": ["src"], "output": "../out", "includeDirs": ["../elsewhere"]})");
        watcher.emplace(Arguments{tool_path, "p/shaderc-cook.json", "--watch", "--report", "-"}, box.root());
    }

    /// Waits for a report, later than the last one returned, that holds `phrase`. Gives its summary.
    JsonNode summary_with(std::string_view phrase) {
        std::string out;
        std::size_t end = 0;
        if (!eventually([&] {
                return (end = (out = watcher->out()).find('\n', out.find(phrase, seen))) != std::string::npos;
            })) {
            throw std::runtime_error(concat("no report with ", phrase, " in ", out.substr(seen)));
        }
        const std::size_t start = out.rfind('\n', end - 1) + 1;
        seen = end;
        return at(parse_json(out.substr(start, end - start)), "summary");
    }

    std::string changes_in(std::string_view phrase) {
        const JsonNode summary = summary_with(phrase);
        std::string changes;
        for (const char* what : {"code", "interface", "layout"})
            changes += at(summary, concat(what, "Changed")).number == 0 ? '-' : what[0];
        return changes;
    }

    void save_by_rename(const std::string& name, const std::string& text) const {
        box.write(name + ".new", text);
        box.rename(name + ".new", name);
    }

    Sandbox box;
    std::optional<Process> watcher;
    std::size_t seen = 0;
    static constexpr std::string_view cooked = R"("status": "cooked")";
    /// An edit that lands in the middle of a cook may be compiled by its first pass, and then be reported as cached.
    static constexpr std::string_view new_code = R"("codeChanged": true)";
};

TEST_F(Watch, TellsCodeInterfaceAndLayoutChangesApart) {
    EXPECT_EQ(changes_in(new_code), "cil");
    save_by_rename("elsewhere/value.glsl", "#define VALUE 2\n");
    EXPECT_EQ(changes_in(new_code), "c--");
    box.replace("p/src/a.comp", "int result;", "int result; int more;");
    EXPECT_EQ(changes_in(new_code), "ci-");
    box.replace("p/src/a.comp", "binding = 0", "binding = 3");
    EXPECT_EQ(changes_in(new_code), "cil");
}

TEST_F(Watch, FollowsNewDeletedAndShadowingFiles) {
    summary_with(cooked);
    box.write("p/src/new/deep/b.comp", compute("2"));
    summary_with("out/new/deep/b.comp.spv");
    box.write("p/src/value.glsl", "#define VALUE 3\n");
    summary_with("p/src/value.glsl appeared");
    box.remove("p/src/new");
    summary_with(R"("removed": ["out/new)");
    EXPECT_THAT(names_in(box, "out", ".spv"), ElementsAre("a.comp.spv"));
}

TEST_F(Watch, FollowsARenamedFolder) {
    summary_with(cooked);
    box.write("p/src/old/b.comp", compute("2"));
    summary_with("out/old/b.comp.spv");
    box.rename("p/src/old", "p/src/moved");
    summary_with("out/moved/b.comp.spv");
    std::this_thread::sleep_for(std::chrono::milliseconds(300));  // Past the cook that follows any new folder.
    save_by_rename("p/src/moved/b.comp", compute("4"));
    summary_with("p/src/moved/b.comp changed");
}

TEST_F(Watch, RecoversFromErrorsAndFollowsTheManifest) {
    summary_with(cooked);
    box.remove("elsewhere");
    EXPECT_EQ(at(summary_with("cannot include"), "failed").number, 1);
    box.write("elsewhere/value.glsl", "#define VALUE 4\n");
    EXPECT_EQ(at(summary_with(new_code), "succeeded").number, 1);
    box.replace("p/shaderc-cook.json", "{", R"({"optimise": "size", )");
    summary_with("unknown key");
    box.replace("p/shaderc-cook.json", "optimise", "optimize");
    summary_with("optimize none -> size");
    save_by_rename("elsewhere/value.glsl", "#define VALUE 5\n");
    EXPECT_EQ(changes_in(new_code), "c--");
}

TEST_F(Watch, IgnoresALogAndWaitsForAMissingSource) {
    summary_with(cooked);
    box.replace("p/shaderc-cook.json", "{", R"({"programs": {"p": ["src/b.comp"]}, )");
    summary_with("is not among the sources");
    const std::size_t reported = watcher->out().size();
    for (int line = 0; line < 20; ++line) box.write("p/src/cook.log", concat(line));
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    EXPECT_EQ(watcher->out().size(), reported);
    box.write("p/src/b.comp", compute("2"));
    summary_with("p.program.json");
}

TEST_F(Watch, SeesTheFixToAHeaderThatGotTheCompilerKilled) {
    watcher.reset();
    box.write("elsewhere/value.glsl", endless_macros() + "#define VALUE M50 1\n");
    box.remove("out");
    watcher.emplace(Arguments{tool_path, "p/shaderc-cook.json", "--watch", "--report=-", "--time-limit=3"}, box.root());
    summary_with("time limit");
    box.write("elsewhere/value.glsl", "#define VALUE 1\n");
    summary_with(cooked);
}

TEST_F(Watch, SeesASaveThroughAHardLink) {
    box.write("far/away/.keep", "");
    std::filesystem::create_hard_link(box / "elsewhere/value.glsl", box / "far/away/value.glsl");
    summary_with(cooked);
    box.write("elsewhere/value.glsl", "#define VALUE 2\n");
    summary_with(new_code);
    box.write("far/away/value.glsl", "#error through the link\n");
    EXPECT_EQ(at(summary_with("through the link"), "failed").number, 1);
}

}  // namespace
}  // namespace shaderc_cook::test
