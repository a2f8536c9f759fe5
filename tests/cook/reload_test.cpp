#include "shaderc_cook/reload.hpp"

#include <atomic>

#include "shaderc_cook/cpp_hash.hpp"
#include "support/project.hpp"

namespace shaderc_cook::test {
namespace {

using namespace std::chrono_literals;

class ReloadThreads : public Project, public testing::WithParamInterface<const char*> {
protected:
    ReloadThreads() {
        box.write("a.comp",
                  stage_with(
                      "layout(constant_id = 0) const int GAIN = 1;\nlayout(binding = 0) buffer B { int first; int "
                      "second; } b;\n"
                      "layout(binding = 1) uniform sampler2D near_map;\nlayout(binding = 2) uniform sampler2D far_map;",
                      "b.first = 100;"));
        box.write("idle.comp", compute("1"));
        EXPECT_TRUE(cooks(R"("pack": "game.pack", "programs": {"{stem}": {"each": "*.comp"}})"));
        reloader.track(loaded("a"));
        reloader.track(loaded("idle"));
    }

    [[nodiscard]] StoredProgram loaded(std::string_view name) const {
        return *Store::open(from_utf8(box / GetParam()))->program(name);
    }

    /// Waits for the reload that has what is on disk now.
    Reload after_edit(std::string_view from, std::string_view to) {
        box.replace("a.comp", from, to);
        box.cook({});
        const std::uint64_t wanted = loaded("a").stages.at(0).sidecar->spirv_hash;
        std::optional<Reload> found;
        EXPECT_TRUE(eventually([&] {
            for (Reload& reload : reloader.poll().reloads) {
                EXPECT_EQ(reload.stored.file, "a.program.json");
                if (reload.stored.stages.at(0).sidecar->spirv_hash == wanted) found = std::move(reload);
            }
            return found.has_value();
        }));
        return found.value();
    }

    static std::string flags_of(const Reload& reload) {
        return {reload.code_changed ? 'c' : '-', reload.interface_changed ? 'i' : '-',
                reload.layout_changed ? 'l' : '-', reload.cpp_changed ? '+' : '-'};
    }

    std::string accepted(std::string_view from, std::string_view to) {
        const Reload reload = after_edit(from, to);
        reloader.track(reload.stored);
        return flags_of(reload);
    }

    Reloader reloader{from_utf8(box / GetParam()), 2ms};
};

TEST_P(ReloadThreads, SaysHowDeeplyEachEditGoes) {
    EXPECT_EQ(accepted("100", "101"), "c---");
    const std::uint64_t hash = cpp_hash(loaded("a"));
    EXPECT_EQ(accepted("GAIN = 1", "GAIN = 2"), "ci--");
    EXPECT_EQ(accepted("near_map", "close_map"), "ci--");
    EXPECT_EQ(cpp_hash(loaded("a")), hash);
    EXPECT_EQ(accepted("close_map;\nlayout(binding = 2) uniform sampler2D far_map",
                       "far_map;\nlayout(binding = 2) uniform sampler2D close_map"),
              "ci-+");
    EXPECT_EQ(accepted("int first; int second;", "int second; int first;"), "ci-+");
    EXPECT_EQ(accepted("binding = 2", "binding = 5"), "cil+");
}

TEST_P(ReloadThreads, ComparesWithWhatTheEngineStillHas) {
    EXPECT_EQ(flags_of(after_edit("binding = 2", "binding = 5")), "cil+");
    EXPECT_EQ(flags_of(after_edit("100", "101")), "cil+");
    EXPECT_EQ(flags_of(after_edit("binding = 5", "binding = 2")), "c---");
}

TEST_P(ReloadThreads, TellsOfAProgramThatIsGoneOnceAndOfItsReturn) {
    box.rename("a.comp", "a.txt");
    box.cook({});
    ASSERT_TRUE(eventually([&] {
        const ReloadNews news = reloader.poll();
        return std::ranges::any_of(news.problems,
                                   [](const Diagnostic& d) { return d.message.starts_with("there is no program"); });
    }));
    box.rename("a.txt", "a.comp");
    EXPECT_EQ(accepted("100", "101"), "c---");
}

TEST_P(ReloadThreads, NeverMixesTwoCooks) {
    std::atomic<bool> is_done = false;
    std::thread editor([&] {
        for (int edit = 0; edit < 8; ++edit) {
            box.write("a.comp",
                      compute(concat(edit), concat("layout(binding = ", edit + 1, ") uniform sampler2D map;")));
            EXPECT_EQ(box.tool({}).status, 0);
        }
        is_done = true;
    });
    std::uint32_t last_binding = 0;
    EXPECT_TRUE(eventually([&] {
        for (const Reload& reload : reloader.poll().reloads) {
            const StoredStage& stage = reload.stored.stages.at(0);
            EXPECT_TRUE(parse_sidecar(to_json(*stage.sidecar), std::as_bytes(stage.code)));
            EXPECT_EQ(stage.sidecar->stable_hash, reload.stored.program.modules.at(0).stable_hash);
            last_binding = stage.sidecar->reflection.resources.back().binding;
        }
        return is_done && last_binding == 8;
    }));
    editor.join();
}

INSTANTIATE_TEST_SUITE_P(From, ReloadThreads, testing::Values("game.pack", "out"),
                         [](const auto& source) { return source.index == 0 ? "APack" : "AFolder"; });

}  // namespace
}  // namespace shaderc_cook::test
