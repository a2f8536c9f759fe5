#include <random>

#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

namespace fs = std::filesystem;

using Files = std::map<std::string, std::string>;

/// Random changes to a small project, each followed by a cook that must leave what a clean cook leaves, and the user's
/// files as they were. At random moments, --check must say what it says with no cache.
class ProjectModel {
public:
    explicit ProjectModel(unsigned seed) : random_(seed) {
        box_.write(in("targets/0.glsl"), "#define LINKED 1\n");
        box_.write(in("targets/1.glsl"), "#define LINKED 2\n");
        box_.write(in("lib/value.glsl"), "#define VALUE 1\n");
        box_.write(source("a.comp"), stage_text(0));
        link_to(0);
        write_manifest();
    }

    void step() {
        history_.erase(0, history_.size() - std::min<std::size_t>(history_.size(), 2500));
        for (auto changes = 1 + below(2); changes > 0; --changes) change();
        if (below(12) == 0) {
            append(history_, "\nkilled cook ", option_, ' ', define_);
            const Process doomed(command(), box_ / top_);
            std::this_thread::sleep_for(std::chrono::microseconds(below(paths_have_drives ? 60'000 : 6000)));
        }
        if (below(12) == 0) change();
        if (below(25) == 0) orphans_by_check();

        std::optional<Process> rival;
        if (below(10) == 0) rival.emplace(command(), box_ / top_);
        const Finished run = cook();
        append(history_, "\ncook ", option_, ' ', define_, rival ? " with a rival\n" : "\n", run.err);
        ASSERT_EQ(run.status, 0) << history_;
        ASSERT_EQ(rival ? rival->wait().status : 0, 0) << history_;
        if (std::exchange(may_have_strays_, false)) remove_strays();
        ASSERT_TRUE(outputs() == expected_outputs()) << testing::PrintToString(names_in(box_, in("out"))) << history_;
        if (below(16) == 0) {
            let_stamps_settle();
            ASSERT_EQ(cook().status, 0);
        }
    }

private:
    std::size_t below(std::size_t bound) { return random_() % bound; }

    [[nodiscard]] std::string in(std::string_view name) const { return concat(top_, '/', name); }
    [[nodiscard]] std::string source(std::string_view name) const { return in(concat(sources_, '/', name)); }
    [[nodiscard]] Files outputs() const { return box_.snapshot(in("out")); }

    /// glslang starts quickest for this version.
    static std::string stage_text(std::size_t version) {
        return concat("#version 310 es\n#include \"value.glsl\"\n#include <linked.glsl>\n",
                      "layout(binding = 0) buffer B { int result; };\nvoid main() { result = VALUE + LINKED * ",
                      version, "; }\n");
    }

    /// Where there are no links, a hard link stands in: it too changes what a path means and no file's contents.
    void link_to(std::size_t target) const {
        const std::string link = box_ / in("lib/linked.glsl");
        box_.remove(in("lib/linked.glsl"));
        if (has_links_) return fs::create_symlink(concat("../targets/", target, ".glsl"), link);
        fs::create_hard_link(box_ / in(concat("targets/", target, ".glsl")), link);
    }

    void write_manifest() const { box_.write(in("m.json"), concat(R"({"sources": [")", sources_, R"("]})")); }

    void change() {
        const std::string stage = source(Strings{"a.comp", "deep/b.comp"}[below(2)]);
        const std::size_t kind = below(11);
        append(history_, "\nchange ", kind, " with ", stage);
        switch (kind) {
            case 0:
                return box_.write(stage, stage_text(below(2)));
            case 1:
                return box_.remove(stage);
            case 2:
                return edit_keeping_time(in("lib/value.glsl"), concat("#define VALUE ", below(3), '\n'));
            case 3:
                return below(2) == 0 ? box_.write(source("value.glsl"), "#define VALUE 7\n")
                                     : box_.remove(source("value.glsl"));
            case 4:
                return link_to(below(2));
            case 5:
                option_ = Strings{"-O0", "-O", "-g", "--no-reflect"}[below(4)];
                return;
            case 6:
                return damage_cache_entry();
            case 7:
                return damage_output();
            case 8:
                define_ = Strings{"-DEXTRA=1", "-DEXTRA=2", "-DEXTRA=3"}[below(3)];
                return;
            case 9:
                return edit_keeping_time(in("lib/value.glsl"), header_that_sees_extra());
            default:
                return upheaval();
        }
    }

    /// By the front door or by a side door.
    std::string header_that_sees_extra() {
        return concat("#define VALUE ", Strings{"EXTRA", "EXT\\\nRA", "VIA"}[below(3)], '\n');
    }

    /// The changes after which the record may no longer know every output.
    void upheaval() {
        const std::size_t kind = below(12);
        append(history_, ", upheaval ", kind);
        if (kind >= 7) return add_or_remove_users_file();
        may_have_strays_ = true;
        if (kind == 0) {
            const std::string before = source("");
            sources_ = sources_ == "src" ? "glsl" : "src";
            box_.rename(before, source(""));
            write_manifest();
        } else if (kind == 1) {
            const std::string before = std::exchange(top_, top_ == "here" ? "there" : "here");
            box_.rename(before, top_);
        } else if (kind == 2) {
            uses_manifest_ = !uses_manifest_;
        } else if (kind == 3) {
            box_.remove(in(below(8) == 0 ? own_cache : concat(own_cache, "/records")));
        } else if (kind == 4) {
            box_.remove("saved");
            if (box_.exists(in(own_cache))) fs::copy(box_ / in(own_cache), box_ / "saved", fs::copy_options::recursive);
        } else if (box_.exists("saved")) {  // From another time, and perhaps from another checkout.
            box_.remove(in(own_cache));
            box_.rename("saved", in(own_cache));
        }
    }

    void add_or_remove_users_file() {
        const std::string name = Strings{"notes.txt", "mine.spv", "deep/c.comp.spv", "p.program.json"}[below(4)];
        if (users_files_.erase(name) != 0) return box_.remove(in("out/" + name));
        box_.write(in("out/" + name), users_files_[name] = "mine");
    }

    void edit_keeping_time(const std::string& name, const std::string& text) const {
        const auto time = fs::last_write_time(box_ / name);
        box_.write(name, text);
        fs::last_write_time(box_ / name, time);
    }

    void flip_a_bit(const std::string& name) {
        std::string bytes = box_.read(name);
        if (bytes.empty()) return;
        bytes[below(bytes.size())] ^= 1;
        edit_keeping_time(name, bytes);
    }

    void damage_cache_entry() {
        Strings names;
        std::error_code absent;
        for (const auto& entry : fs::directory_iterator(box_ / in(concat(own_cache, "/entries")), absent))
            names.push_back(entry.path().generic_string());
        if (names.empty() || below(4) != 0) return;
        std::sort(names.begin(), names.end());
        const std::string& name = names[below(names.size())];
        return below(2) == 0 ? box_.remove(name) : flip_a_bit(name);
    }

    /// An edited output is never removed, so one is cooked again before its source can go.
    void damage_output() {
        Strings names = names_in(box_, in("out"));
        std::erase_if(names, [&](const std::string& name) { return users_files_.contains(name); });
        if (names.empty()) return;
        const std::string name = in("out/" + names[below(names.size())]);
        if (below(2) == 0 || outputs() != expected_outputs()) return box_.remove(name);
        flip_a_bit(name);
        ASSERT_EQ(cook().status, 0);
    }

    /// What --check calls orphaned, once its whole verdict has matched that of a check with no cache.
    Strings orphans_by_check() {
        const auto findings = [&](const char* cache) {
            const Finished run = cook({"--check", "--report=-", cache});
            const std::size_t start = run.out.find("\"findings\"");
            return std::pair(run.status,
                             concat('{', run.out.substr(start, run.out.find("\"summary\"") - start), "\"\": 0}"));
        };
        const auto with_cache = findings("--cache-dir=out/.shaderc-cook");
        EXPECT_EQ(with_cache, findings("--cache-dir=absent")) << history_;
        const JsonNode report = parse_json(with_cache.second);
        Strings orphans;
        for (const JsonNode& finding : at(report, "findings").children) {
            if (at(finding, "kind").text == "orphaned") orphans.push_back(at(finding, "file").text);
        }
        return orphans;
    }

    /// Without its record a cook leaves what it cannot prove to be its own. --check must then name it.
    void remove_strays() {
        const Files expected = expected_outputs();
        const Files found = outputs();
        if (found == expected) return;
        const Strings orphans = orphans_by_check();
        for (const std::string& orphan : orphans)
            EXPECT_FALSE(expected.contains(orphan.substr(4))) << orphan << history_;
        for (const auto& [name, bytes] : found) {
            if (expected.contains(name)) continue;
            // A module on its own could be anyone's, and a killed cook's temporary file is no output.
            if (name.ends_with(sidecar_suffix) || load_stage(box_ / in("out/" + name))) {
                EXPECT_THAT(orphans, testing::Contains("out/" + name)) << history_;
            }
            box_.remove(in("out/" + name));
        }
    }

    [[nodiscard]] Arguments command(const Arguments& more = {}) const {
        Arguments arguments{tool_path,    uses_manifest_ ? "m.json" : sources_, "-Ilib", "-o", "out", option_, define_,
                            "-DVIA=EXTRA"};
        arguments.insert(arguments.end(), more.begin(), more.end());
        return arguments;
    }

    [[nodiscard]] Finished cook(const Arguments& more = {}) const { return Process(command(more), box_ / top_).wait(); }

    Files expected_outputs() {
        const auto [entry, is_new] =
            clean_cooks_.try_emplace({box_.snapshot(source("")), box_.snapshot(in("lib")), option_ + define_});
        if (is_new) {
            EXPECT_EQ(cook({"-o", "../clean"}).status, 0);
            entry->second = box_.snapshot("clean");
            box_.remove("clean");
        }
        Files files = entry->second;
        files.insert(users_files_.begin(), users_files_.end());
        return files;
    }

    static constexpr const char* own_cache = "out/.shaderc-cook/shaderc-cook.cache";

    const bool has_links_ = can_make_links();
    Sandbox box_;
    std::mt19937 random_;
    std::string top_ = "here";
    std::string sources_ = "src";
    std::string option_ = "-O0";
    std::string define_ = "-DEXTRA=1";
    bool uses_manifest_ = false;
    bool may_have_strays_ = false;
    Files users_files_;
    std::string history_;
    std::map<std::tuple<Files, Files, std::string>, Files> clean_cooks_;
};

TEST(Model, EveryCookLeavesWhatACleanCookWould) {
    ProjectModel model(setting("SEED", 1));
    for (unsigned step = 0; step < setting("STEPS", 120); ++step) {
        model.step();
        ASSERT_FALSE(testing::Test::HasFailure()) << "step " << step;
    }
}

}  // namespace
}  // namespace shaderc_cook::test
