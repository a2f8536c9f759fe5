#include <cstring>
#include <random>

#include "codegen/compile_cpp.hpp"
#include "runtime/value_type.hpp"
#include "support/expect.hpp"
#include "vulkan/gpu.hpp"

namespace shaderc_cook::test {
namespace {

constexpr std::string_view filler_prologue = R"(#include <bit>
#include <cstdio>
#include "blocks.hpp"
template <class T> T& bare(T& value) { return value; }
template <class T, std::size_t Stride> T& bare(shaders::types::Padded<T, Stride>& padded) { return padded.value; }
template <class T> T number(T, unsigned value) { return static_cast<T>(value); }
shaders::types::Float16 number(shaders::types::Float16, unsigned value) {
    return {static_cast<std::uint16_t>((std::bit_cast<std::uint32_t>(static_cast<float>(value)) >> 13) - (112 << 10))};
}
#define SET(place, value) place = number(place, value)
int main() {
)";

struct RandomMember {
    std::string type;
    std::vector<std::size_t> dims;  ///< 0 for a runtime-sized dimension.
    std::vector<RandomMember> members;
};

/// Writes shaders that copy every scalar of random blocks to a list, and a C++ program that fills those blocks.
class RandomBlocks {
public:
    static constexpr std::uint32_t blocks_in_a_shader = 6;

    explicit RandomBlocks(unsigned seed) : random_(seed) {}

    /// Returns the list that the shader should give.
    std::vector<std::uint32_t> add_shader(const Sandbox& box, const std::string& name) {
        declarations_ = reads_ = "";
        expected_.clear();
        for (std::uint32_t binding = 0; binding < blocks_in_a_shader; ++binding) add_block(name, binding);
        add_pointee(name);
        box.write(name + ".comp",
                  stage_with(concat("#extension GL_EXT_scalar_block_layout : require\n",
                                    "#extension GL_EXT_buffer_reference2 : require\n",
                                    "#extension GL_EXT_shader_explicit_arithmetic_types : require\n", declarations_,
                                    "layout(binding = ", blocks_in_a_shader, ") buffer Seen { uint seen[]; };"),
                             reads_));
        return expected_;
    }

    [[nodiscard]] std::string filler() const { return concat(filler_prologue, fills_, "}\n"); }

private:
    std::size_t below(std::size_t bound) { return random_() % bound; }

    std::string declare(const std::vector<RandomMember>& members) {
        std::string text;
        for (const RandomMember& member : members) {
            append(text, member.type, " m", &member - members.data());
            for (const std::size_t length : member.dims) append(text, '[', length == 0 ? "" : concat(length), ']');
            text += "; ";
        }
        return text;
    }

    std::vector<RandomMember> random_members(int depth) {
        constexpr auto types = name_list("float", "vec2", "vec3", "vec4", "int", "uvec3", "bool", "bvec2", "mat2",
                                         "mat3", "mat4x2", "mat2x3", "double", "dvec3", "dmat2", "uint64_t", "uint8_t",
                                         "i8vec3", "int16_t", "u16vec2", "float16_t", "f16vec3");
        std::vector<RandomMember> members(1 + below(4));
        for (RandomMember& member : members) {
            if (depth < 2 && below(4) == 0) {
                member.members = random_members(depth + 1);
                member.type = concat('S', ++structs_);
                append(declarations_, "struct ", member.type, " { ", declare(member.members), "};\n");
            } else {
                member.type = types.at(below(types.size()));
            }
            while (member.dims.size() < 2 && below(4) == 0) member.dims.push_back(1 + below(3));
        }
        return members;
    }

    void add_block(const std::string& shader, std::uint32_t binding) {
        std::vector<RandomMember> members = random_members(0);
        is_row_major_ = below(2) == 0;
        const bool is_uniform = binding < 2;
        const bool has_tail = !is_uniform && below(2) == 0;
        if (has_tail) members.back().dims.insert(members.back().dims.begin(), 0);
        append(declarations_, "layout(binding = ", binding, ", ",
               name_list("std140", "scalar", "std140", "std430", "std430", "scalar").at(binding),
               is_row_major_ ? ", row_major) " : ") ", is_uniform ? "uniform" : "buffer", " B", binding, " { ",
               declare(members), "} b", binding, ";\n");
        const std::string type = concat("shaders::", shader, "_comp::B", binding);
        const std::string tail = concat(type, "::m", members.size() - 1);
        append(fills_, "{ static ", type, " head;\n", has_tail ? concat("static ", tail, "_element tail[2];\n") : "");
        for (std::size_t i = 0; i < members.size(); ++i) {
            visit(members[i], 0, concat('b', binding, ".m", i),
                  has_tail && i + 1 == members.size() ? "tail" : concat("head.m", i));
        }
        append(fills_, "std::FILE* file = std::fopen(\"", shader, '.', binding, "\", \"wb\");\nstd::fwrite(&head, 1, ",
               has_tail ? tail + "_offset" : "sizeof head", ", file);\n",
               has_tail ? "std::fwrite(tail, 1, sizeof tail, file);\n" : "", "std::fclose(file); }\n");
    }

    /// A C++ array that the shader reaches by stepping a pointer, in one of the ways that GLSL has for that.
    void add_pointee(const std::string& shader) {
        const std::vector<RandomMember> members = random_members(0);
        is_row_major_ = false;
        append(declarations_, "layout(buffer_reference, ", name_list("std140", "std430", "scalar").at(below(3)),
               below(3) == 0 ? "" : concat(", buffer_reference_align = ", 8 << below(4)), ") buffer P { ",
               declare(members), "};\nlayout(push_constant) uniform Push { P first; };\n");
        append(fills_, "{ static shaders::", shader, "_comp::P items[3];\n");
        const std::size_t way = below(3);
        for (std::size_t item = 0; item < 3; ++item) {
            const std::array<std::string, 3> steps{concat("first[", item, ']'), concat("(first + ", item, ')'),
                                                   concat("first[gl_WorkGroupID.x + ", item, ']')};
            for (std::size_t i = 0; i < members.size(); ++i)
                visit(members[i], 0, concat(steps.at(way), ".m", i), concat("items[", item, "].m", i));
        }
        append(fills_, "std::FILE* file = std::fopen(\"", shader,
               ".items\", \"wb\");\nstd::fwrite(items, 1, sizeof items, file);\nstd::fclose(file); }\n");
    }

    void visit(const RandomMember& member, std::size_t level, const std::string& glsl, const std::string& cpp) {
        if (level < member.dims.size()) {
            for (std::size_t i = 0; i < (member.dims[level] == 0 ? 2 : member.dims[level]); ++i) {
                visit(member, level + 1, concat(glsl, '[', i, ']'), concat("bare(", cpp, '[', i, "])"));
            }
        } else if (const auto type = parse_value_type(member.type)) {
            for (std::uint32_t i = 0; i < type->columns * type->rows; ++i)
                add_scalar(*type, i / type->rows, i % type->rows, glsl, cpp);
        } else {
            for (std::size_t i = 0; i < member.members.size(); ++i)
                visit(member.members[i], 0, concat(glsl, ".m", i), concat(cpp, ".m", i));
        }
    }

    void add_scalar(const ValueType& type, std::uint32_t column, std::uint32_t row, std::string glsl, std::string cpp) {
        if (type.columns > 1) {
            append(glsl, '[', column, "][", row, ']');
            cpp = concat("bare(", cpp, '[', is_row_major_ ? row : column, "])[", is_row_major_ ? column : row, ']');
        } else if (type.rows > 1) {
            append(glsl, '[', row, ']');
            append(cpp, '[', row, ']');
        }
        append(reads_, "seen[", expected_.size(), "] = uint(", glsl, ");\n");
        expected_.push_back(static_cast<std::uint32_t>(type.kind == ScalarKind::boolean ? below(2) : 1 + below(127)));
        append(fills_, "SET(", cpp, ", ", expected_.back(), ");\n");
    }

    std::mt19937 random_;
    std::string declarations_;
    std::string reads_;
    std::string fills_;
    std::vector<std::uint32_t> expected_;
    std::size_t structs_ = 0;
    bool is_row_major_ = false;
};

TEST(GeneratedLayouts, TheGpuReadsBackWhatCppWrote) {
    const Sandbox box;
    RandomBlocks blocks(setting("SEED", 1));
    std::map<std::string, std::vector<std::uint32_t>> expected;
    for (unsigned shader = 0; shader < setting("SHADERS", 5); ++shader)
        expected[concat('s', shader)] = blocks.add_shader(box, concat('s', shader));
    box.cook({".", "--header=blocks.hpp"});
    box.write("fill.cpp", blocks.filler());
    ASSERT_TRUE(fails_with(compile_cpp(box, "clang++", {"-fsyntax-only", "fill.cpp"}), 0, {}));
    ASSERT_TRUE(fails_with(compile_cpp(box, "g++", {"fill.cpp", "-o", "fill"}), 0, {}));
    ASSERT_EQ(box.run({box / "fill"}).status, 0);

    Gpu gpu;
    for (const auto& [name, values] : expected) {
        Buffers buffers{{RandomBlocks::blocks_in_a_shader, Bytes(values.size() * 4)}};
        for (std::uint32_t binding = 0; binding < RandomBlocks::blocks_in_a_shader; ++binding) {
            const std::string filled = box.read(concat(name, '.', binding));
            const auto bytes = std::as_bytes(std::span(filled));
            buffers[binding].assign(bytes.begin(), bytes.end());
        }
        const std::string items = box.read(name + ".items");
        const std::array first{gpu.address_of(gpu.buffer(std::as_bytes(std::span(items))))};
        const Bytes result = gpu.run_compute(*load_stage(box / (name + ".comp.spv")), buffers, {1, 1, 1},
                                             std::as_bytes(std::span(first)))
                                 .at(RandomBlocks::blocks_in_a_shader);
        std::vector<std::uint32_t> seen(values.size());
        std::memcpy(seen.data(), result.data(), seen.size() * 4);
        EXPECT_EQ(seen, values) << box.read(name + ".comp").substr(0, 2500);
    }
}

}  // namespace
}  // namespace shaderc_cook::test
