// What the header and the embedded source say of whole pipelines.
#include "codegen/compile_cpp.hpp"
#include "shaderc_cook/cpp_hash.hpp"
#include "shaderc_cook/stable_hash.hpp"
#include "shaderc_cook/store.hpp"
#include "support/project.hpp"

namespace shaderc_cook::test {
namespace {

class PipelineHeader : public Project {
protected:
    /// Builds and runs it with both compilers, as C++17.
    void expect_runs(const std::string& code, const Arguments& more = {}) const {
        box.write("main.cpp", "#include <type_traits>\n#include \"h.hpp\"\n" + code);
        for (const char* compiler : {"g++", "clang++"}) {
            Arguments arguments{"-std=c++17", "main.cpp", "-o", "main"};
            arguments.insert(arguments.end(), more.begin(), more.end());
            ASSERT_TRUE(fails_with(compile_cpp(box, compiler, arguments), 0, {}));
            EXPECT_EQ(box.run({box / "main"}).status, 0);
        }
    }

    const std::string cull =
        "#extension GL_EXT_scalar_block_layout : require\nstruct Cull { vec4 plane; float lod; };\n";
};

TEST_F(PipelineHeader, TailPaddingDoesNotSplitAStruct) {
    box.write("a.comp", stage_with(cull + "layout(push_constant) uniform P { Cull cull; };"));
    box.write("b.comp", stage_with(cull + "layout(binding = 0) uniform Q { Cull cull; float width; };"));
    ASSERT_TRUE(cooks(R"("header": "h.hpp")"));
    expect_runs(R"(using namespace shaders;
        static_assert(std::is_same_v<decltype(a_comp::P::cull), types::Cull> && std::is_same_v<decltype(b_comp::Q::cull), types::Cull>);
        static_assert(sizeof(a_comp::P) == 20 && offsetof(types::Q, width) == 32);
        int main() {})");

    box.write("c.comp", stage_with(cull + "layout(binding = 0) uniform Wide { Cull all[2]; };\nlayout(binding = 1, "
                                          "scalar) buffer Tight { Cull few[2]; float after; };"));
    box.write("d.comp", stage_with(cull + "layout(binding = 0) buffer Pool { Cull items[]; };"));
    box.cook({});
    expect_runs(R"(using namespace shaders;
        static_assert(std::is_same_v<a_comp::Cull, types::Cull> && std::is_same_v<c_comp::Cull, d_comp::Cull>);
        static_assert(sizeof(d_comp::Cull) == d_comp::Pool::items_stride && sizeof(a_comp::P) == 20);
        static_assert(std::is_trivially_copyable_v<types::Tight> && std::is_aggregate_v<types::Cull>);
        int main() {
            types::Tight tight;
            tight.after = 9;
            tight.few[1] = types::Cull{{1, 2, 3, 4}, 5};
            const types::P pushed{tight.few[1]};
            types::Wide wide;
            wide.all[1] = pushed.cull;
            return wide.all[1].lod == 5 && wide.all[1].plane[3] == 4 && tight.after == 9 ? 0 : 1;
        })");

    // C++ arrays of it have to lie as each shader steps, so these two stay apart.
    box.write("e.comp", stage_with(cull + "layout(binding = 0, scalar) buffer Packed { Cull items[]; };"));
    box.cook({});
    expect_runs(
        "static_assert(sizeof(shaders::d_comp::Cull) == 32 && sizeof(shaders::e_comp::Cull) == 20);\nint main() {}");
    EXPECT_THAT(box.read("h.hpp"), Not(HasSubstr("using Cull = Cull_")));
}

TEST_F(PipelineHeader, PermutationsAndProgramsHaveWhatTheyAgreeOn) {
    box.write("a.vert", stage_with("#extension GL_EXT_nonuniform_qualifier : require\nlayout(push_constant) uniform "
                                   "Draw { int i; };\nlayout(binding = 0) uniform sampler2D maps[];\n"
                                   "#ifdef FOG\nlayout(binding = 1) uniform Fog { float density; } "
                                   "fog;\n#endif\nlayout(binding = 2 + N) uniform Moves { int m; } moves;",
                                   "maps[i];"));
    box.write("a.frag", stage_with("layout(push_constant) uniform Tint { layout(offset = 16) vec4 tint; };"));
    ASSERT_TRUE(cooks(
        R"("header": "h.hpp", "matrix": {"FOG": [null, 1]}, "rules": [{"match": "a.vert", "matrix": {"N": [0, 1]}}],
        "programs": {"a": ["a.vert", "a.frag"]}, "bindings": [{"name": "maps", "count": 64}, {"name": "fog", "dynamic": true}])"));
    const StoredProgram foggy = *Store::open(box / "out")->program("a", {{"FOG", "1"}, {"N", "1"}});
    expect_runs(concat("constexpr auto hash = 0x", to_hex(cpp_hash(foggy)), "ULL, stage_hash = 0x",
                       to_hex(cpp_hash(foggy.stages[0].sidecar->reflection)), "ULL;\n", R"(
        #include <vulkan/vulkan_core.h>
        namespace a = shaders::programs::a;
        static_assert(shaders::a_vert::bindings::maps.count == 0 && a::bindings::maps.count == 64 && sizeof(a::Fog) == 4);
        static_assert(shaders::a_vert::bindings::fog.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && a::bindings::fog.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC);
        static_assert(a::push_ranges.size() == 2 && a::push_ranges[1].stages == VK_SHADER_STAGE_FRAGMENT_BIT && a::push_ranges[1].offset == 16);
        static_assert(std::size(a::permutations) == 4 && !a::find({{"N", "2"}}) && !a::find({{"N", "1"}, {"N", "1"}}));
        static_assert(a::find({{"N", "1"}, {"FOG", "1"}})->cpp_hash == hash && shaders::programs::a_FOG_1_N_1::cpp_hash == hash);
        static_assert(shaders::a_vert_FOG_1_N_1::cpp_hash == stage_hash && shaders::a_vert_N_1::bindings::moves.binding == 3);
        static_assert(std::string_view(shaders::a_frag::file) == "a.frag.spv" && std::string_view(shaders::a_frag::find({{"FOG", "1"}})->file) == "a.frag.FOG-1.spv");
        int main() {})"));
    box.write("moves.cpp", "#include \"h.hpp\"\nauto b = shaders::a_vert::bindings::moves;");
    EXPECT_NE(compile_cpp(box, "g++", {"-fsyntax-only", "moves.cpp"}).status, 0);
}

TEST_F(PipelineHeader, OtherShadersTakeNoNameAwayAndForceNoDefault) {
    box.write("a.comp", stage_with(cull + "layout(binding = 0, scalar) buffer Tight { Cull all[]; };"));
    box.write("b.comp", stage_with(cull + "layout(binding = 0) buffer Wide { Cull one; Cull rest[]; };"));
    box.write("c.comp",
              stage_with("#ifdef Q\nlayout(constant_id = 0) const int N = 64;\n#else\n"
                         "layout(constant_id = 0) const int N = 4;\n#endif\nlayout(constant_id = 1) const int K = 1;"));
    box.write("own.hpp", "namespace types { struct vec4 { float x, y, z, w; }; }\n");
    ASSERT_TRUE(cooks(R"("header": "h.hpp", "rules": [{"match": "c.comp", "matrix": {"Q": [null, 1]}}],
        "headerTypes": {"vec4": "types::vec4"}, "headerIncludes": ["own.hpp"])"));
    expect_runs(R"(static_assert(sizeof(shaders::b_comp::Cull) == 32 && sizeof(shaders::a_comp::Cull) == 20);
        static_assert(std::is_same_v<decltype(shaders::b_comp::Cull::plane), ::types::vec4>);
        static_assert(shaders::c_comp::SpecConstants::map_entries.size() == 1 && shaders::c_comp_Q_1::SpecConstants{}.N == 64);
        int main() {})");
}

TEST_F(PipelineHeader, TheSecondHashSeesLookalikesTradePlacesButNotOtherNames) {
    const auto hash_of = [&](const char* file, const std::string& declarations) {
        box.write(file, stage_with(declarations));
        box.cook({file, "-o", "out"});
        return cpp_hash(Store::open(from_utf8(box / "out"))->stage(file)->sidecar.value().reflection);
    };
    const auto inputs = [](const char* first, const char* second) {
        return concat("layout(location = 0) in ", first, ";\nlayout(location = 1) in ", second, ';');
    };
    const auto buffers = [](const char* first, const char* second) {
        return concat("layout(binding = 0) buffer A { int n; } ", first, ";\nlayout(binding = 1) buffer B { int n; } ",
                      second, ';');
    };
    const auto constants = [](int a, int b) {
        return concat("layout(constant_id = ", a, ") const int A = 1;\nlayout(constant_id = ", b, ") const int B = 1;");
    };
    EXPECT_EQ(hash_of("a.vert", inputs("vec3 p", "vec2 uv")), hash_of("a.vert", inputs("vec3 position", "vec2 uv")));
    EXPECT_NE(hash_of("a.vert", inputs("vec3 p", "vec3 n")), hash_of("a.vert", inputs("vec3 n", "vec3 p")));
    EXPECT_NE(hash_of("a.comp", buffers("from", "to")), hash_of("a.comp", buffers("to", "from")));
    EXPECT_NE(hash_of("a.comp", constants(0, 1)), hash_of("a.comp", constants(1, 0)));
    EXPECT_NE(hash_of("a.comp", "layout(local_size_x_id = 1, local_size_y_id = 2) in;"),
              hash_of("a.comp", "layout(local_size_x_id = 2, local_size_y_id = 1) in;"));
}

TEST_F(PipelineHeader, ConstantsHaveTheirDefaultsBitForBit) {
    box.write(
        "a.vert",
        stage_with("layout(constant_id = 0) const int SHARED = 1;\nlayout(constant_id = 1) const int CLASH = 1;"));
    box.write(
        "a.frag",
        stage_with("layout(constant_id = 0) const int SHARED = 1;\nlayout(constant_id = 1) const int CLASH = 2;"));
    box.write("b.comp", stage_with(R"(#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(local_size_x = 8, local_size_x_id = 0) in;
        layout(constant_id = 1) const bool ON = true;
        layout(constant_id = 2) const int8_t TINY = int8_t(-3);
        layout(constant_id = 3) const double WIDE = 0.1LF;
        layout(constant_id = 4) const float16_t HALF = -1.5HF;
        layout(constant_id = 5) const float TENTH = 0.1;
        layout(constant_id = 6) const float FAR = 1.0 / 0.0;
        layout(constant_id = 7) const uint64_t ALL = 0xFFFFFFFFFFFFFFFFUL;
        layout(constant_id = 8) const float BIG = 1e30;
        layout(constant_id = 9) const float WHOLE = 16;
        layout(constant_id = 10) const int LEAST = -2147483648;)"));
    ASSERT_TRUE(cooks(R"("header": "h.hpp", "programs": {"a": ["a.vert", "a.frag"]})"));
    expect_runs(R"(using B = shaders::b_comp::SpecConstants;
        constexpr B b;
        static_assert(b.workgroup_size_x == 8 && b.ON == 1 && b.TINY == -3 && b.WIDE == 0.1 && b.HALF.bits == 0xBE00 && b.TENTH == 0.1F);
        static_assert(b.FAR > 3e38F && b.ALL + 1 == 0 && b.BIG == 1e30F && b.WHOLE == 16 && b.LEAST + 1 == -2147483647);
        static_assert(B::map_entries[3].offset == offsetof(B, WIDE) && B::map_entries[3].size == 8 && B::map_entries[10].offset == offsetof(B, LEAST));
        static_assert(shaders::programs::a::SpecConstants::map_entries.size() == 1 && shaders::a_frag::SpecConstants{}.CLASH == 2);
        int main() {})");
}

TEST_F(PipelineHeader, EmbeddedProgramsCarryTheManifestsLayoutsInCAndCpp) {
    std::string members;
    for (int i = 0; i < 50; ++i) append(members, "float a_rather_long_name_", i, "; ");
    box.write("a.comp", stage_with(concat(
                            "layout(push_constant) uniform P { int p; };\nlayout(set = 1, binding = 2) uniform U { ",
                            members, "} u;")));
    box.write("main.c", R"(#include <stdio.h>
        #include "e_embedded.h"
        int main(void) {
            const game_gpu_Define defines[] = {{"B", "é"}, {"A", "1"}, {"A", "1"}};
            const game_gpu_Program* a = game_gpu_find_program("a", defines, 2, NULL);
            if (game_gpu_find_program("a", defines, 1, NULL) || game_gpu_find_program("a", defines, 3, "") || game_gpu_find_program(a->file, NULL, 0, NULL) != a) return 1;
            if (a->modules[0] != game_gpu_find("a.comp", defines, 2, NULL) || a->modules[0]->code[0] != 0x07230203 || a->modules[0]->stage != 32) return 2;
            if (a->set_count != 2 || a->bindings[0].set != 1 || a->bindings[0].type != 8 || a->bindings[0].stages != 0x7FFFFFFF || a->push_ranges[0].size != 4) return 3;
            return printf("%s", a->json) < 0 || game_gpu_programs_end() - game_gpu_programs_begin() != 4;
        }
)");
    ASSERT_TRUE(cooks(
        R"("header": "h.hpp", "embed": "e.c", "pack": "a.pack", "namespace": "game::gpu", "matrix": {"A": [1, 10], "B": [null, "é"]},
        "programs": {"a": ["a.comp"]}, "bindings": [{"name": "u", "dynamic": true, "stages": "all"}])"));
    const std::string json = to_json(Pack::open(box / "a.pack")->program("a", {{"A", "1"}, {"B", "é"}})->program);
    for (const char* compiler : {"gcc", "clang"}) {
        ASSERT_TRUE(fails_with(
            box.run({compiler, "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "main.c", "e.c", "-o", "main"}),
            0, {}));
        const Finished run = box.run({box / "main"});
        EXPECT_EQ(run.status, 0);
        EXPECT_EQ(run.out, json);
    }
    box.cook({"--embed=e.cpp"});
    expect_runs(R"(#include <cstdio>
        #include "e_embedded.hpp"
        namespace embedded = game::gpu::embedded;
        int main() {
            const auto* a = embedded::find_program("a", {{"A", "10"}});
            std::fwrite(embedded::pack_data(), 1, embedded::pack_size(), stdout);
            return a->modules[0] == embedded::find("a.comp.A-10.spv") && a->modules[0]->entry_point == "main" && !embedded::find_program("a") ? 0 : 1;
        })",
                {"e.cpp"});
    EXPECT_EQ(box.run({box / "main"}).out, box.read("a.pack"));
}

}  // namespace
}  // namespace shaderc_cook::test
