#include <random>

#include "fuzz/parsers.hpp"
#include "support/expect.hpp"
#include "support/rich_sidecar.hpp"

namespace shaderc_cook::test {
namespace {

TEST(SeededFuzz, NoInputBreaksAParser) {
    const Strings seeds{to_json(rich_sidecar()), read_whole(source_root / "shaders/shaderc-cook.json"),
                        read_whole(source_root / "tests/data/format_1/lit.permutations.json"),
                        "ERROR: a.vert:3: '#include' : Could not process\nWARNING: -1:2: '' : x\n", "\xFF\xFE#"};
    const Strings tokens{"0", "4294967295", "1e999",   "-1", "null", "[",    "]", "{",
                         "}", "\"",         "\\ud800", "/*", "\x7F", "\xC3", ",", "**"};
    std::mt19937 random(setting("SEED", 1));
    for (unsigned round = 0; round < setting("STEPS", 400); ++round) {
        std::string bytes = seeds[random() % seeds.size()];
        for (auto edits = 1 + random() % 3; edits > 0; --edits) {
            const std::size_t place = random() % (bytes.size() + 1);
            const std::size_t digit = std::min(bytes.find_first_of("0123456789", place), bytes.size());
            const std::string& token = tokens[random() % tokens.size()];
            random() % 2 == 0 ? bytes.replace(place, random() % 8, token)
                              : bytes.replace(digit, 1, concat(random() % 70));
        }
        EXPECT_NO_THROW(exercise_parsers(bytes)) << bytes;
    }
}

}  // namespace
}  // namespace shaderc_cook::test
