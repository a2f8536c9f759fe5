#include <random>

#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

namespace fs = std::filesystem;

/// Random changes to a small project, each followed by a cook that must leave what a clean cook leaves.
class ProjectModel {
public:
    explicit ProjectModel(unsigned seed) : random_(seed) {
        box_.write("p/targets/0.glsl", "#define LINKED 1\n");
        box_.write("p/targets/1.glsl", "#define LINKED 2\n");
        box_.write("p/lib/value.glsl", "#define VALUE 1\n");
        box_.write("p/src/a.comp", stage_text(0));
        fs::create_symlink("../targets/0.glsl", box_ / "p/lib/linked.glsl");
    }

    void step() {
        for (auto changes = 1 + below(2); changes > 0; --changes) change();

        if (below(12) == 0) {
            append(history_, "\nkilled cook ", option_);
            const Process doomed(command_for("out"), box_.root());
            std::this_thread::sleep_for(std::chrono::microseconds(below(6000)));
        }
        if (below(12) == 0) change();
        const Arguments command = command_for("out");
        std::optional<Process> rival;
        if (below(10) == 0) rival.emplace(command, box_.root());
        const Finished run = box_.run(command);
        append(history_, "\ncook ", command.back(), rival ? " with a rival\n" : "\n", run.err);
        ASSERT_EQ(run.status, 0) << run;
        ASSERT_EQ(rival ? rival->wait().status : 0, 0);
        ASSERT_TRUE(box_.snapshot("out") == clean_cook())
            << testing::PrintToString(names_in(box_, "out")) << " after"
            << history_.substr(history_.size() - std::min<std::size_t>(history_.size(), 1500));
        if (below(8) == 0) {
            let_stamps_settle();
            ASSERT_EQ(box_.run(command).status, 0);
        }
    }

private:
    std::size_t below(std::size_t bound) { return random_() % bound; }

    static std::string stage_text(std::size_t version) {
        return compute(concat("VALUE + LINKED * ", version), "#include \"value.glsl\"\n#include <linked.glsl>");
    }

    void change() {
        const std::string stage = Strings{"p/src/a.comp", "p/src/deep/b.comp"}[below(2)];
        const std::size_t kind = below(8);
        append(history_, "\nchange ", kind, " with ", stage);
        switch (kind) {
            case 0:
                return box_.write(stage, stage_text(below(2)));
            case 1:
                return box_.remove(stage);
            case 2:
                return edit_keeping_time("p/lib/value.glsl", concat("#define VALUE ", below(3), '\n'));
            case 3:
                return below(2) == 0 ? box_.write("p/src/value.glsl", "#define VALUE 7\n")
                                     : box_.remove("p/src/value.glsl");
            case 4:
                box_.remove("p/lib/linked.glsl");
                return fs::create_symlink(concat("../targets/", below(2), ".glsl"), box_ / "p/lib/linked.glsl");
            case 5:
                return void(option_ = Strings{"-O0", "-O", "-g", "--no-reflect"}[below(4)]);
            case 6:
                return damage("out/.shaderc-cook/entries/", false);
            default:
                return damage("out/", true);
        }
    }

    void edit_keeping_time(const std::string& name, const std::string& text) const {
        const auto time = fs::last_write_time(box_ / name);
        box_.write(name, text);
        fs::last_write_time(box_ / name, time);
    }

    /// An edited output is never removed, so one is cooked again before its source can go.
    void damage(const std::string& folder, bool is_output) {
        const Strings names = is_output ? names_in(box_, folder) : entries_of(folder);
        if (names.empty()) return;
        const std::string name = folder + names[below(names.size())];
        std::string bytes = box_.read(name);
        if (bytes.empty() || below(2) == 0 || (is_output && box_.snapshot("out") != clean_cook()))
            return box_.remove(name);
        bytes[below(bytes.size())] ^= 1;
        edit_keeping_time(name, bytes);
        if (is_output) {
            ASSERT_EQ(box_.run(command_for("out")).status, 0);
        }
    }

    [[nodiscard]] Strings entries_of(const std::string& folder) const {
        Strings names;
        std::error_code absent;
        for (const auto& entry : fs::directory_iterator(box_ / folder, absent))
            names.push_back(entry.path().filename());
        std::sort(names.begin(), names.end());
        return names;
    }

    [[nodiscard]] Arguments command_for(const std::string& output) const {
        return {tool_path, "p/src", "-Ip/lib", "-o", output, option_};
    }

    const std::map<std::string, std::string>& clean_cook() {
        const auto [entry, is_new] = clean_cooks_.try_emplace({box_.snapshot("p"), option_});
        if (is_new) {
            box_.remove("clean");
            EXPECT_EQ(box_.run(command_for("clean")).status, 0);
            entry->second = box_.snapshot("clean");
        }
        return entry->second;
    }

    using Files = std::map<std::string, std::string>;

    Sandbox box_;
    std::mt19937 random_;
    std::string option_ = "-O0";
    std::string history_;
    std::map<std::pair<Files, std::string>, Files> clean_cooks_;
};

TEST(Model, EveryCookLeavesWhatACleanCookWould) {
    ProjectModel model(setting("SEED", 1));
    for (unsigned step = 0; step < setting("STEPS", 60); ++step)
        ASSERT_NO_FATAL_FAILURE(model.step()) << "step " << step;
}

}  // namespace
}  // namespace shaderc_cook::test
