#include <random>

#include "fuzz/parsers.hpp"
#include "outputs/record.hpp"
#include "runtime/binary.hpp"
#include "support/expect.hpp"
#include "support/rich_sidecar.hpp"
#include "workers/protocol.hpp"

namespace shaderc_cook::test {
namespace {

Strings binary_seeds() {
    const Record record{
        "/out", {{"/a.comp"}, {"/out/a.comp.spv"}}, {{{{1}}, {7}, "recipe", {{0, 3}}}}, {{"/out/b.spv"}}};
    const CompileReply reply{{{{0, "a.comp"}}, {}, {"module", "sidecar"}, {}, {}, {{0, {"a.comp", 2, "odd"}}}}};
    const CookedStage stage = Sandbox().cook_stage("a.comp", compute("1", "// é"), {"-g"});
    return {to_binary(record), to_binary(reply), to_binary(rich_sidecar()), std::string(bytes_of(stage.code)),
            read_whole(source_root / "tests/data/pack_1/sample.pack")};
}

TEST(SeededFuzz, NoInputBreaksAParser) {
    Strings seeds{to_json(rich_sidecar()), read_whole(source_root / "shaders/shaderc-cook.json"),
                  read_whole(source_root / "tests/data/format_1/lit.permutations.json"),
                  "ERROR: a.vert:3: '#include' : Could not process\nWARNING: -1:2: '' : x\n", "\xFF\xFE#"};
    for (const std::string& seed : binary_seeds()) seeds.push_back(seed);
    const Strings tokens{"0", "4294967295", "1e999",   "-1", "null", "[",    "]", "{",
                         "}", "\"",         "\\ud800", "/*", "\x7F", "\xC3", ",", "**"};
    std::mt19937 random(setting("SEED", 1));
    for (unsigned round = 0; round < setting("STEPS", 800); ++round) {
        std::string bytes = seeds[random() % seeds.size()];
        for (auto edits = 1 + random() % 3; edits > 0; --edits) {
            const std::size_t place = random() % (bytes.size() + 1);
            const std::size_t digit = std::min(bytes.find_first_of("0123456789", place), bytes.size());
            const std::string& token = tokens[random() % tokens.size()];
            const auto way = random() % 3;
            if (way == 0) bytes.replace(place, random() % 8, token);
            if (way == 1) bytes.replace(digit, 1, concat(random() % 70));
            if (way == 2)
                bytes.replace(place, 1, 1, static_cast<char>(random()));  // Binary forms need their length kept.
        }
        EXPECT_NO_THROW(exercise_parsers(bytes)) << bytes;
    }
}

}  // namespace
}  // namespace shaderc_cook::test
