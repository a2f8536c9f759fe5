#include "plan/glob.hpp"

#include <random>

#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

TEST(GlobSet, FindsWhatTryingEachPatternFinds) {
    std::mt19937 random(setting("SEED", 1));
    const auto text_of = [&](const Strings& pieces) {
        std::string text;
        for (auto count = 1 + random() % 5; count > 0; --count) text += pieces[random() % pieces.size()];
        return text;
    };
    std::vector<Glob> globs;
    globs.reserve(300);
    for (int i = 0; i < 300; ++i)
        globs.push_back(*Glob::parse(text_of({"a", "B", ".", "/", "*", "?", "**/", "[ab]", "{a,b/}", "[", "]"})));
    std::vector<const Glob*> pointers;
    pointers.reserve(globs.size());
    for (const Glob& glob : globs) pointers.push_back(&glob);
    const GlobSet set(pointers);
    std::size_t matches = 0;
    for (int round = 0; round < 300; ++round) {
        const std::string path = text_of({"a", "A", "b", "b.", "a/b", "]"});
        std::vector<std::size_t> expected;
        for (std::size_t i = 0; i < globs.size(); ++i) {
            if (globs[i].matches(path)) expected.push_back(i);
        }
        EXPECT_EQ(set.matching(path), expected) << path;
        matches += expected.size();
    }
    EXPECT_GT(matches, 1000U);
}

}  // namespace
}  // namespace shaderc_cook::test
