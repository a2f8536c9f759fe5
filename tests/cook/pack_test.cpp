// Packs, from the tool that writes them to the library that reads them.
#include <thread>

#include "compiler/instructions.hpp"
#include "runtime/pack_format.hpp"
#include "shaderc_cook/store.hpp"
#include "support/project.hpp"

namespace shaderc_cook::test {
namespace {

class Packs : public Project {
protected:
    Packs() {
        box.write("src/fx/a.vert", stage_with("layout(binding = 0) uniform Frame { mat4 view; } frame;",
                                              "gl_Position = frame.view[S];"));
        box.write("src/fx/a.frag", stage_with("layout(constant_id = 3) const float GAIN = 0.5;"));
        box.write("src/b.comp", compute("1"));
        box.write("src/bare.comp", compute("2"));
        box.write("other.comp", compute("3"));
        box.write("pre/other.spv", box.cook({"other.comp", "-o", "-"}).out);
    }

    static std::span<const std::byte> bytes_in(const Words& words, std::size_t size) {
        return std::as_bytes(std::span(words)).first(size);
    }

    static Words aligned(const std::string& bytes) {
        Words words(bytes.size() / 4 + 1);
        bytes.copy(reinterpret_cast<char*>(words.data()), bytes.size());
        return words;
    }

    static std::string text_of(const StoredStage& stage) {
        return concat(stage.file, bytes_of({stage.code.begin(), stage.code.end()}),
                      stage.sidecar ? to_json(*stage.sidecar) : "");
    }

    static std::string text_of(const StoredProgram& stored) {
        std::string text = stored.file + to_json(stored.program);
        for (const StoredStage& stage : stored.stages) text += text_of(stage);
        return text;
    }

    const std::string keys =
        R"("sources": ["src", "pre/*.spv"], "pack": "game.pack", "programs": {"lit/a": ["a.vert", "a.frag"], "other": ["other.spv"]},
        "bindings": [{"name": "frame", "dynamic": true}], "rules": [{"match": "a.*", "matrix": {"S": [0, 1], "T": [null, "a b"]}},
        {"match": "b.comp", "name": "{variant}/{stem}.spv", "variants": {"x": {}, "y": {}}}, {"match": "bare.*", "reflect": false}])";
};

TEST_F(Packs, HoldJustWhatTheFolderDoes) {
    ASSERT_TRUE(cooks(keys));
    const Pack pack = *Pack::open(from_utf8(box / "game.pack"));
    const Store folder = *Store::open(from_utf8(box / "out"));
    const PackContents contents = *pack.contents();
    EXPECT_EQ(contents.stages.size(), names_in(box, "out", ".spv").size());
    EXPECT_EQ(contents.programs.size(), 5U);
    for (const PackedName& stage : contents.stages) {
        const auto& [file, variant, defines] = stage.permutation;
        const std::string sidecar = concat("out/", file, sidecar_suffix);
        const std::string wanted = concat(file, box.read("out/" + file), box.exists(sidecar) ? box.read(sidecar) : "");
        for (const Store& store : {Store(pack), folder}) {
            EXPECT_EQ(text_of(*store.stage(stage.name, {defines.rbegin(), defines.rend()}, variant)), wanted);
            EXPECT_EQ(text_of(*store.stage(file)), wanted);
        }
    }
    for (const PackedName& program : contents.programs) {
        const StoredProgram stored = *pack.program(program.name, program.permutation.defines);
        EXPECT_EQ(to_json(stored.program), box.read("out/" + stored.file));
        EXPECT_EQ(text_of(stored), text_of(*folder.program(program.name, program.permutation.defines)));
        EXPECT_EQ(text_of(stored), text_of(*pack.program(stored.file)));
    }
    for (const Store& store : {Store(pack), folder}) {
        EXPECT_EQ(store.program("lit/a", {{"S", "2"}}).error().fault, LoadFault::not_found);
        EXPECT_EQ(store.stage("fx/a.vert").error().fault, LoadFault::not_found);
        EXPECT_EQ(store.stage("fx/../bare.comp").error().fault, LoadFault::not_found);
        EXPECT_EQ(store.program("./other").error().fault, LoadFault::not_found);
        EXPECT_EQ(store.stage("other", {}, "side").error().fault, LoadFault::not_found);
    }
    EXPECT_THAT(pack.stage("fx/a.vert").error().diagnostic.message,
                HasSubstr("one that exists is \"fx/a.vert\" with S=0"));
    EXPECT_EQ(box.cook({"diff", "game.pack", "out"}).out, "no differences\n");
    box.write("out/x/b.spv", box.read("out/bare.comp.spv"));
    box.remove("out/y/b.spv");
    const auto spoilt = box.tool({"diff", "game.pack", "out"});
    EXPECT_EQ(spoilt.status, 1);
    EXPECT_THAT(spoilt.out,
                AllOf(HasSubstr("the new module does not belong to its sidecar"), HasSubstr("its module is gone")));
}

TEST_F(Packs, StoreEqualModulesOnceInPlaceAndDependOnNothingElse) {
    ASSERT_TRUE(cooks(keys));
    const std::string first = box.read("game.pack");
    const Words memory = aligned(first);
    const Pack pack = *Pack::from_memory(std::as_bytes(std::span(memory)));
    const std::uint32_t* code = pack.stage("fx/a.frag", {{"S", "0"}})->code.data();
    EXPECT_EQ(code, pack.stage("fx/a.frag", {{"S", "1"}})->code.data());
    EXPECT_TRUE(code > memory.data() && code < &memory.back());
    EXPECT_FALSE(Pack::from_memory(std::as_bytes(std::span(memory)).subspan(1)));

    box.replace("src/fx/a.frag", "0.5", "0.25");
    EXPECT_TRUE(fails_with(box.tool({"--check"}), 1, {"game.pack: error: stale"}));
    box.cook({});
    box.write("changed.bin", box.read("game.pack"));
    box.replace("src/fx/a.frag", "0.25", "0.5");
    box.cook({});
    EXPECT_EQ(box.read("game.pack"), first);
    box.replace("shaderc-cook.json", R"("src", "pre/*.spv")", R"("pre/*.spv", "src")");
    box.cook({"-o", "elsewhere/deep", "--pack", "second.pack", "-j1"});
    EXPECT_EQ(box.read("second.pack"), first);

    EXPECT_THAT(box.tool({"diff", "game.pack", "changed.bin"}).out, HasSubstr("default 0.5 -> 0.25"));
    EXPECT_THAT(box.cook({"inspect", "changed.bin"}).out,
                AllOf(HasSubstr("12 stages and 5 programs"), HasSubstr("S=1 T=a b")));
    EXPECT_EQ(box.cook({"inspect", "game.pack", "lit/a.S-0.program.json"}).out,
              box.cook({"inspect", "out/lit/a.S-0.program.json"}).out);
    box.write("notes.pack", "mine");
    EXPECT_TRUE(fails_with(box.tool({"--pack", "notes.pack"}), 2, {"a file that is not a pack"}));
    box.cook({"verify", "game.pack", "changed.bin"});
}

TEST_F(Packs, DamageTruncationAndANewVersionAreToldApart) {
    ASSERT_TRUE(cooks(
        R"("sources": ["src/b.comp"], "pack": "game.pack", "matrix": {"A": [0, 1]}, "programs": {"b": ["b.comp"]})"));
    const std::string good = box.read("game.pack");
    Words memory = aligned(good);
    const std::string wanted = text_of(*Pack::from_memory(bytes_in(memory, good.size()))->program("b", {{"A", "1"}}));
    for (std::size_t at = 0; at < good.size(); ++at) {
        ASSERT_EQ(Pack::from_memory(bytes_in(memory, at)).error().fault, LoadFault::truncated) << at;
        char& byte = reinterpret_cast<char*>(memory.data())[at];
        byte ^= 0x10;
        const auto pack = Pack::from_memory(bytes_in(memory, good.size()));
        const LoadFault expected = at < 8    ? LoadFault::unreadable
                                   : at < 12 ? LoadFault::unknown_version
                                             : LoadFault::damaged;
        ASSERT_EQ((pack ? pack->verify() : pack.error()).error().fault, expected) << at;
        const std::vector<Define> defines{{"A", "1"}};
        const auto stored = pack ? pack->program("b", defines) : pack.error();
        ASSERT_TRUE(stored ? text_of(*stored) == wanted : stored.error().fault == expected) << at;
        byte ^= 0x10;
    }
    box.write("game.pack", good.substr(0, 100));
    EXPECT_TRUE(fails_with(box.tool({"verify", "game.pack"}), 1, {"truncated: it has 100 of"}));
    box.cook({});
    EXPECT_EQ(box.read("game.pack"), good);
}

TEST_F(Packs, AFileThatIsCutWhileOpenGivesAnErrorOnAnyOfSeveralThreads) {
    ASSERT_TRUE(cooks(
        R"("sources": ["src/b.comp"], "pack": "game.pack", "matrix": {"A": [0, 1, 2, 3, 4, 5, 6, 7], "B": [0, 1, 2, 3, 4, 5, 6, 7], "C": [0, 1]})"));
    const Pack cut = *Pack::open(from_utf8(box / "game.pack"));
    const Pack whole = *Pack::open(from_utf8(box / "game.pack"));
    std::thread other([&] { EXPECT_TRUE(whole.contents()); });
    EXPECT_TRUE(whole.verify());
    other.join();
    box.write("game.pack", "");
    EXPECT_EQ(cut.contents().error().fault, LoadFault::truncated);
    EXPECT_TRUE(whole.contents());
}

TEST_F(Packs, AFolderNeverMixesAProgramWithOtherStages) {
    ASSERT_TRUE(cooks(keys));
    const Store folder = *Store::open(from_utf8(box / "out"));
    box.write("out/other.spv", box.read("out/fx/a.frag.S-0.spv"));
    EXPECT_EQ(folder.program("other").error().fault, LoadFault::other_module);
    box.write("out/other.spv.reflection.json", box.read("out/fx/a.frag.S-0.spv.reflection.json"));
    EXPECT_EQ(folder.program("other").error().fault, LoadFault::other_module);
}

/// The file is never written again.
TEST(PackFormat, VersionOneKeepsOpening) {
    const auto pack = Pack::open(from_utf8(source_root / "tests/data/pack_1/sample.pack"));
    ASSERT_TRUE(pack && pack->verify());
    EXPECT_EQ(to_json(pack->program("trace")->program),
              read_whole(source_root / "tests/data/pack_1/trace.program.json"));
    EXPECT_EQ(to_json(*pack->sidecar("layouts.comp", {{"N", "1"}})),
              read_whole(source_root / "tests/data/pack_1/layouts.comp.N-1.spv.reflection.json"));
}

TEST(PackFormat, AReaderThatKnowsOnlyTheManualAgrees) {
    const Sandbox box;
    box.cook({source_root / "shaders/shaderc-cook.json", "-O0", "-o", "out", "--pack=a.pack"});
    box.cook({source_root / "tests/golden", "-o", "golden", "--pack=b.pack"});
    for (const auto& [pack, folder] : {std::pair("a.pack", "out"), std::pair("b.pack", "golden")})
        EXPECT_TRUE(fails_with(box.run({"python3", source_root / "tests/cook/read_pack.py",
                                        source_root / "docs/pack-format.md", pack, folder}),
                               0, {}));
}

}  // namespace
}  // namespace shaderc_cook::test
