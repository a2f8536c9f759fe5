#include "outputs/freshness.hpp"

#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

/// A product that was made from a source and a header, after a header that is not there was tried.
class WhyStale : public testing::Test {
protected:
    WhyStale() {
        for (const char* name : {"a.comp", "h.glsl", "a.spv"}) box.write(name, name);
        let_stamps_settle();
        FileTable files({}, true);
        std::vector<FileState> states;
        for (const char* name : {"a.comp", "absent.glsl", "h.glsl"}) {
            const FileNumber file = files.number_of(path_of(name));
            product.inputs.push_back({file, fingerprint_of(states.emplace_back(files.state(file)).digest)});
        }
        product.contents = digest_of_files(states);
        const FileNumber output = files.number_of(path_of("a.spv"));
        product.outputs.push_back({output, files.output_digest(output)});
        for (FileNumber file = 0; file < files.size(); ++file) remembered.push_back(files.known(file));
    }

    [[nodiscard]] std::string path_of(std::string_view name) const { return box / name; }

    [[nodiscard]] std::string verdict(std::string_view recipe = "recipe", bool trusts_stamps = true) const {
        FileTable files(remembered, trusts_stamps);
        PlannedPaths planned({});
        return why_stale(&product, recipe, files, planned).value_or("fresh");
    }

    Sandbox box;
    Product product{.recipe = "recipe"};
    std::vector<KnownFile> remembered;
};

TEST_F(WhyStale, GoesByBytesAndTheRecipe) {
    EXPECT_EQ(verdict(), "fresh");
    EXPECT_EQ(verdict("another"), "what it is made from changed");
    box.write("h.glsl", "h.glsl");
    EXPECT_EQ(verdict(), "fresh");
}

TEST_F(WhyStale, NamesWhatHappenedToEachFile) {
    box.write("a.spv", "other");
    EXPECT_EQ(verdict(), path_of("a.spv") + " was edited");
    box.remove("a.spv");
    EXPECT_EQ(verdict(), path_of("a.spv") + " is missing");
    box.remove("h.glsl");
    EXPECT_EQ(verdict(), path_of("h.glsl") + " was removed");
    box.write("absent.glsl", "");
    EXPECT_EQ(verdict(), path_of("absent.glsl") + " appeared");
}

TEST_F(WhyStale, SeesAnEditThatKeepsTheSizeAndTheTime) {
    const auto time = std::filesystem::last_write_time(box / "h.glsl");
    box.write("h.glsl", "H.GLSL");
    std::filesystem::last_write_time(box / "h.glsl", time);
    EXPECT_EQ(verdict(), path_of("h.glsl") + " changed");
}

TEST_F(WhyStale, TakesAStampForTheBytesOnlyOnceItHasSettled) {
    box.write("h.glsl", "edited");
    KnownFile& header = remembered.at(product.inputs.back().file);
    header.stamp = stamp_of(header.path);  // As if the edit had fallen in the same tick of the clock.
    header.is_settled = true;
    EXPECT_EQ(verdict(), "fresh");
    EXPECT_EQ(verdict("recipe", false), header.path + " changed");
    header.is_settled = false;
    EXPECT_EQ(verdict(), header.path + " changed");
}

TEST(Stamps, SettleLaterOnAFileSystemWithACoarseClock) {
    constexpr std::int64_t second = 1'000'000'000;
    const auto written_at = [](std::int64_t time) { return FileStamp{.modified = time, .changed = time}; };
    EXPECT_FALSE(is_settled(written_at(second + 1), second + second / 100));
    EXPECT_TRUE(is_settled(written_at(second + 1), 2 * second));
    EXPECT_FALSE(is_settled(written_at(second), 3 * second));
    EXPECT_TRUE(is_settled(written_at(second), 5 * second));
}

}  // namespace
}  // namespace shaderc_cook::test
