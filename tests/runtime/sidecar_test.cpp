#include "shaderc_cook/lookup.hpp"
#include "shaderc_cook/permutations.hpp"
#include "support/expect.hpp"
#include "support/rich_sidecar.hpp"

namespace shaderc_cook::test {
namespace {

std::string rich_json_with(std::string_view from, std::string_view to) {
    std::string json = to_json(rich_sidecar());
    return json.replace(json.find(from), from.size(), to);
}

std::optional<LoadFault> fault_of(std::string_view json, std::span<const std::byte> module = tiny_module) {
    const auto loaded = parse_sidecar(json, module);
    return loaded ? std::nullopt : std::optional(loaded.error().fault);
}

TEST(Sidecar, TellsItsFaultsApart) {
    const std::string json = to_json(rich_sidecar());
    EXPECT_EQ(fault_of(json), std::nullopt);
    EXPECT_EQ(fault_of(rich_json_with("\"offset\": 64", "\"offset\": 80")), LoadFault::edited);
    EXPECT_EQ(fault_of(rich_json_with("\"version\": 2", "\"version\": 3")), LoadFault::unknown_version);
    EXPECT_EQ(fault_of(json, std::span(tiny_module).first(3)), LoadFault::other_module);
    EXPECT_EQ(fault_of(rich_json_with("\"offset\": 64", "\"offset\": -1")), LoadFault::unreadable);
    EXPECT_EQ(fault_of("[]"), LoadFault::unreadable);
    EXPECT_EQ(fault_of(std::string(100'000, '[')), LoadFault::unreadable);
    EXPECT_EQ(load_sidecar("/no/such/file").error().fault, LoadFault::unreadable);
    EXPECT_EQ(load_sidecar("/").error().fault, LoadFault::unreadable);
}

TEST(Sidecar, IsUnreadableWhenCutAtAnyByte) {
    const std::string json = to_json(make_sidecar({.entry_point = "main"}, {}, tiny_module));
    for (std::size_t size = 0; size + 1 < json.size(); ++size)
        EXPECT_EQ(fault_of(json.substr(0, size)), LoadFault::unreadable);
}

TEST(Sidecar, NamesTheLineAndPlaceOfAMistake) {
    const auto loaded = parse_sidecar(rich_json_with("\"compute\"", "\"compote\""), "a.json");
    EXPECT_THAT(to_string(loaded.error().diagnostic),
                testing::StartsWith("a.json:5: error: stage: unknown value \"compote\""));
}

TEST(Sidecar, LoadsAsPeopleSaveIt) {
    const std::string json = to_json(rich_sidecar());
    std::string crlf;
    std::string utf16 = "\xFF\xFE";
    for (const char c : json) {
        crlf += c == '\n' ? "\r\n" : std::string(1, c);
        append(utf16, c, '\0');
    }
    for (const std::string& saved :
         {crlf, utf16, "\xEF\xBB\xBF" + json, rich_json_with("\"default\": 8", "\"default\": 8.0e0")}) {
        EXPECT_EQ(fault_of(saved), std::nullopt);
    }
}

// These files were written by the release that introduced format 1. They are never regenerated.
TEST(StoredData, FormatOneStillOpens) {
    const Folder folder{source_root / "tests/data/format_1"};
    const auto sidecar = load_sidecar(folder / "lit.frag.spv.reflection.json");
    const auto program = load_program(folder / "lit.program.json");
    const auto index = load_permutations(folder / "lit.permutations.json");
    ASSERT_TRUE(sidecar && program && index);
    const auto as_format_1 = [](std::string json) {
        return json.replace(json.find("\"version\": 2"), 12, "\"version\": 1");
    };
    EXPECT_EQ(as_format_1(to_json(*sidecar)), read_whole(folder / "lit.frag.spv.reflection.json"));
    EXPECT_EQ(as_format_1(to_json(*program)), read_whole(folder / "lit.program.json"));
    EXPECT_EQ(to_json(*index), read_whole(folder / "lit.permutations.json"));
}

// Between them, these have every field that came with format 2. They are never regenerated either.
TEST(StoredData, FormatTwoStillOpens) {
    const Folder folder{source_root / "tests/data/format_2"};
    const auto sidecar = load_sidecar(folder / "relay.geom.spv.reflection.json");
    const auto program = load_program(folder / "sky.program.json");
    ASSERT_TRUE(sidecar && program);
    EXPECT_EQ(to_json(*sidecar), read_whole(folder / "relay.geom.spv.reflection.json"));
    EXPECT_EQ(to_json(*program), read_whole(folder / "sky.program.json"));
}

TEST(Lookup, FindsResourcesByInstanceOrBlockName) {
    const Reflection stage = rich_reflection();
    EXPECT_EQ(find_resource(stage, "maps"), &stage.resources[1]);
    EXPECT_EQ(find_resource(stage, "Scene"), stage.resources.data());
    EXPECT_EQ(find_resource(stage, "absent"), nullptr);
}

TEST(Lookup, FollowsMemberPaths) {
    const BufferLayout scene = rich_reflection().resources[0].buffer.value();
    const auto found = [&](std::string_view path) {
        const auto member = find_member(scene, path);
        return member ? concat(member->type, ' ', member->offset, '+', member->size) : "none";
    };
    EXPECT_EQ(found("view"), "mat4 0+64");
    EXPECT_EQ(found("lights"), "struct 64+192");
    EXPECT_EQ(found("lights[1]"), "struct 160+96");
    EXPECT_EQ(found("lights[1][2]"), "struct 224+20");
    EXPECT_EQ(found("lights[1][2].power"), "float 240+4");
    for (const char* path : {"", "lights[2]", "lights[0].color", "lights[0][0][0]", "lights[", "lights[-1]",
                             "lights[0]x", "view[0]", "view.x"}) {
        EXPECT_EQ(found(path), "none") << path;
    }
}

TEST(Lookup, TakesAnyIndexIntoARuntimeArray) {
    const BufferLayout pool{"Pool", 16, {{"items", "vec3", 16, 0, 0, 16, 0, {{0}}, {16}}}};
    EXPECT_EQ(find_member(pool, "items[1000000000]").value().offset, 16'000'000'016U);
}

}  // namespace
}  // namespace shaderc_cook::test
