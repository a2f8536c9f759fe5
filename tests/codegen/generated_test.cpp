#include "codegen/compile_cpp.hpp"
#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

const std::string light = "struct Light { vec3 color; float power; vec2 cone; };\n";

std::string type_alias_in(const std::string& header, const std::string& stage, const std::string& name) {
    const std::size_t start = header.find(concat("using ", name, " = "), header.find("namespace " + stage));
    return header.substr(start, header.find(';', start) - start);
}

TEST(Generated, CompilesWithoutWarningsForEverySample) {
    const Sandbox box;
    box.cook(
        {source_root / "shaders/shaderc-cook.json", "-O0", "-o", "out", "--header=sample.hpp", "--embed=sample.cpp"});
    box.cook({source_root / "tests/golden", "-o", "golden", "--header=golden.hpp", "--namespace=tests::golden"});
    box.write("both.cpp", "#include \"sample.hpp\"\n#include \"golden.hpp\"\n#include \"sample_embedded.hpp\"\n");
    for (const char* compiler : {"g++", "clang++"})
        EXPECT_TRUE(fails_with(compile_cpp(box, compiler, {"-fsyntax-only", "both.cpp", "sample.cpp"}), 0, {}));
}

TEST(Generated, IsUsableFromCpp) {
    const Sandbox box;
    const std::string hostile = "src/2 \"odd\"?\?-é.comp";
    box.write(
        hostile,
        stage_with(light +
                   "layout(local_size_x = 8, local_size_x_id = 3) in;\nlayout(constant_id = 9) const int new = 1;\n"
                   "layout(constant_id = 1) const int SIZE_MAX = 1;\nlayout(constant_id = 2) const float M_PI = 3;\n"
                   "layout(set = 1, binding = 2) uniform Scene { Light lights[2]; float weights[3]; bool delete; mat3 "
                   "basis; int delete_; } scene;\n"
                   "layout(binding = 0) buffer Pool { uint count; vec3 points[]; };\n"
                   "layout(push_constant) uniform Draw { double wide; float last; } draw;"));
    box.write("src/a.comp", compute("N / 2"));
    box.write(
        "shaderc-cook.json",
        R"({"sources": ["src"], "output": "out", "header": "gen/s.hpp", "embed": "gen/s.cpp", "namespace": "game::gpu",
        "headerTypes": {"vec3": "math::Vec3"}, "headerIncludes": ["../math.hpp"], "rules": [{"match": "a.comp", "matrix": {"N": [2, 3, 4]}}]})");
    box.write("math.hpp", "#pragma once\nnamespace math { struct Vec3 { float x, y, z; }; }\n");
    box.cook({});
    box.write("main.cpp", R"(#include <cmath>
#include <cstdio>
#include "gen/s.hpp"
#include "gen/s_embedded.hpp"
namespace odd = game::gpu::n2_xodd_x_x_x_comp;
namespace embedded = game::gpu::embedded;
static_assert(odd::bindings::scene.set == 1 && odd::bindings::scene.binding == 2 && odd::spec_ids::new_ == 9);
static_assert(odd::workgroup_size[0] == 8 && odd::workgroup_size_id::x == 3);
static_assert(sizeof(odd::Draw) == odd::push_constants::draw.size && odd::Pool::points_offset == 16 && odd::Pool::points_stride == 16);
constexpr odd::Scene scene{.lights = {{.color = {1, 2, 3}, .power = 4}}, .weights = {{5}, {6}}, .delete_ = -1};
static_assert(scene.lights[0].color.z == 3 && scene.weights[1].value == 6);
int main() {
    const auto* two = embedded::find("a.comp", {{"N", "2"}});
    const auto* four = embedded::find("a.comp.N-4.spv");
    if (two->code != embedded::find("a.comp", {{"N", "3"}})->code || two->code == four->code || embedded::find("a.comp")) return 1;
    std::printf("%016llx", static_cast<unsigned long long>(odd::stable_hash));
    std::fwrite(embedded::find(odd::file)->sidecar.data(), 1, embedded::find(odd::file)->sidecar.size(), stdout);
    std::fwrite(four->code, 1, four->size_bytes, stdout);
}
)");
    const std::string sidecar = box.read(concat("out", hostile.substr(3), ".spv.reflection.json"));
    for (const char* compiler : {"g++", "clang++"}) {
        ASSERT_TRUE(fails_with(compile_cpp(box, compiler, {"main.cpp", "gen/s.cpp", "-o", "main"}), 0, {}));
        EXPECT_EQ(box.run({box / "main"}).out,
                  at(parse_json(sidecar), "stableHash").text + sidecar + box.read("out/a.comp.N-4.spv"));
    }
    box.replace("math.hpp", "x, y, z", "x, y, z, w");
    EXPECT_TRUE(fails_with(compile_cpp(box, "g++", {"-fsyntax-only", "main.cpp"}), 1,
                           {"the C++ type for vec3 must take 12 bytes"}));
}

TEST(Generated, NamesHoldStillAndBodiesDoNotMatter) {
    const Sandbox box;
    box.write("a.comp", stage_with(light + "layout(binding = 0) uniform A { Light all[4]; };"));
    box.write("b.comp", stage_with(light + "layout(binding = 0) buffer B { Light one; float after; };"));
    const Arguments arguments{".", "--header=gen/s.hpp", "--embed=gen/s.cpp"};
    box.cook(arguments);
    const std::string shared = type_alias_in(box.read("gen/s.hpp"), "a_comp", "Light");
    EXPECT_EQ(type_alias_in(box.read("gen/s.hpp"), "b_comp", "Light"), shared);

    auto before = box.stamps("gen");
    box.replace("b.comp", "main() {", "main() { after = 1;");
    box.cook(arguments);
    auto after = box.stamps("gen");
    EXPECT_NE(after.extract("s.cpp").mapped(), before.extract("s.cpp").mapped());
    EXPECT_EQ(after, before);

    box.write("0.comp", stage_with("struct Light { int id; };\nlayout(binding = 0) buffer C { Light other; };"));
    box.cook(arguments);
    EXPECT_EQ(type_alias_in(box.read("gen/s.hpp"), "a_comp", "Light"), shared);
    EXPECT_NE(type_alias_in(box.read("gen/s.hpp"), "n0_comp", "Light"), shared);
}

TEST(Generated, PushConstantsAreWholeWordsAndRealNamesKeepTheirMembers) {
    const Sandbox box;
    box.write("a.comp", stage_with("#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                                   "layout(push_constant) uniform Push { uint n; uint8_t j; } pc;\n"
                                   "layout(binding = 0) uniform Frame { float near; float near_; };"));
    box.cook({"a.comp", "--header=h.hpp"});
    box.write("a.cpp", R"(#include "h.hpp"
using namespace shaders::a_comp;
static_assert(push_constants::pc.size == 8 && sizeof(Push) == 8);
static_assert(offsetof(Frame, near_) == 4 && offsetof(Frame, near_2) == 0);
)");
    EXPECT_TRUE(fails_with(compile_cpp(box, "g++", {"-fsyntax-only", "a.cpp"}), 0, {}));
}

TEST(Generated, CompilesWithAMemberNamedAfterEachMacroOfTheStandardHeaders) {
    const Sandbox box;
    const std::string includes = "#include <bits/stdc++.h>\n#define value 1\n#define min(a, b) a\n";
    box.write("macros.cpp", includes);
    const std::string listing = compile_cpp(box, "g++", {"-dM", "-E", "macros.cpp"}).out;
    std::string members = "float value; float min; ";
    for (const std::string_view line : split(listing, '\n')) {
        const std::string_view name = line.empty() ? line : line.substr(8, line.find_first_of(" (", 8) - 8);
        if (name.size() > 1 && name[0] >= 'A' && name[0] <= 'Z' && !name.contains("__"))
            append(members, "float ", name, "; ");
    }
    ASSERT_THAT(members, AllOf(HasSubstr(" EINVAL;"), HasSubstr(" BUFSIZ;")));
    box.write("a.comp", stage_with(concat("layout(binding = 0) buffer B { ", members, "} b;")));
    box.cook({"a.comp", "--header=h.hpp"});
    box.write("a.cpp", includes + "#include \"h.hpp\"\nstatic_assert(EINVAL != 0 && value == 1);\n");
    EXPECT_TRUE(fails_with(compile_cpp(box, "g++", {"-fsyntax-only", "a.cpp"}), 0, {}));
}

TEST(Generated, APointeeIsAsLongAsItsStrideOrIsRefused) {
    const Sandbox box;
    const auto cook_with = [&](std::string_view members) {
        box.write(
            "a.comp",
            stage_with(
                concat(
                    "#extension GL_EXT_buffer_reference2 : require\n#extension GL_EXT_scalar_block_layout : require\n"
                    "struct S { double a; float b; };\nlayout(buffer_reference, scalar, buffer_reference_align = 4) "
                    "buffer P { ",
                    members, " };\nlayout(push_constant) uniform C { P p; int i; };"),
                "p[i].m = 1;"));
        return box.tool({"a.comp", "--header=h.hpp"});
    };
    ASSERT_TRUE(fails_with(cook_with("float m; S s[2];"), 0, {}));
    const std::uint32_t stride = load_sidecar(box / "a.comp.spv.reflection.json")->reflection.pointees.at(0).stride;
    box.write("a.cpp", concat("#include \"h.hpp\"\nstatic_assert(sizeof(shaders::a_comp::P) == ", stride, ");\n"));
    EXPECT_TRUE(fails_with(compile_cpp(box, "g++", {"-fsyntax-only", "a.cpp"}), 0, {}));
    const Finished reordered = cook_with("layout(offset = 64) float x; layout(offset = 0) float m;");
    EXPECT_TRUE(reordered.status == 0
                    ? load_sidecar(box / "a.comp.spv.reflection.json")->reflection.pointees.at(0).stride == 68
                    : reordered.err.contains("so elements overlap"))
        << reordered;
}

TEST(Generated, TakesOverAlignedTypesInAnyLayout) {
    const Sandbox box;
    box.write("simd.hpp", "struct alignas(16) Vec4 { float v[4]; };\n");
    box.write("a.comp", stage_with("#extension GL_EXT_scalar_block_layout : require\n"
                                   "layout(binding = 0) uniform Even { vec4 a; float after; };\n"
                                   "layout(binding = 1, scalar) buffer Odd { float before; vec4 b; };"));
    box.cook({"a.comp", "--header=h.hpp", "--header-type=vec4=Vec4", "--header-include=simd.hpp"});
    box.write("a.cpp", R"(#include "h.hpp"
static_assert(std::is_same_v<decltype(shaders::a_comp::Even::a), Vec4> && offsetof(shaders::a_comp::Odd, b) == 4);
int main() {
    const shaders::a_comp::Odd odd{.b = Vec4{{1, 2, 3, 4}}};
    return static_cast<int>(Vec4(odd.b).v[2]);
}
)");
    ASSERT_TRUE(fails_with(compile_cpp(box, "g++", {"a.cpp", "-o", "a"}), 0, {}));
    EXPECT_EQ(box.run({box / "a"}).status, 3);
}

TEST(FieldLists, OneThatNamesAMemberTwiceDoesNotCompile) {
    const Sandbox box;
    const auto compile_with = [&](std::string_view second) {
        box.write("a.cpp", concat("#include <shaderc_cook/fields.hpp>\nstruct P { int x; int y; };\n",
                                  "template <> inline constexpr auto shaderc_cook::fields<P> = ",
                                  R"(field_list(field("x", &P::x), field("y", &P::)", second, "));\n"));
        return compile_cpp(box, "g++", {"-fsyntax-only", "-I", source_root / "include", "a.cpp"});
    };
    EXPECT_TRUE(fails_with(compile_with("y"), 0, {}));
    EXPECT_TRUE(fails_with(compile_with("x"), 1, {"a_field_list_names_one_member_twice"}));
}

}  // namespace
}  // namespace shaderc_cook::test
