// Array lengths from random constant expressions of every width: what we reflect against what the driver works out.
#include <cstring>
#include <random>

#include "support/expect.hpp"
#include "vulkan/gpu.hpp"

namespace shaderc_cook::test {
namespace {

constexpr auto integer_types =
    name_list("int8_t", "uint8_t", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t");

class RandomLengths {
public:
    explicit RandomLengths(unsigned seed) : random_(seed) {}

    /// A stage that stores the length of each of its `count` arrays.
    std::string shader(std::uint32_t count) {
        std::string text = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
        for (std::size_t id = 0; id < 2 * integer_types.size(); ++id) {
            const std::string_view type = integer_types.at(id / 2);
            append(text, "layout(constant_id = ", id, ") const ", type, " c", id, " = ", type, '(', random_(),
                   "ul);\n");
        }
        std::string body;
        for (std::uint32_t i = 0; i < count; ++i) {
            append(text, "layout(binding = ", i + 1, ") buffer B", i, " { uint v[uint(",
                   expression(below(integer_types.size()), 3), ") % 8191u + 1u]; } b", i, ";\n");
            append(body, "seen[", i, "] = uint(b", i, ".v.length());\n");
        }
        return stage_with(text + "layout(binding = 0) buffer Seen { uint seen[]; };", body);
    }

private:
    std::size_t below(std::size_t bound) { return random_() % bound; }

    /// Shifts and divisors are kept to where their results are defined.
    std::string expression(std::size_t type, int depth) {
        const std::string_view name = integer_types.at(type);
        if (depth == 0) return concat('c', 2 * type + below(2));
        const std::size_t kind = below(8);
        const std::string first = expression(kind < 2 ? below(integer_types.size()) : type, depth - 1);
        const std::string second = expression(type, depth - 1);
        const std::size_t width = std::size_t{8} << type / 2;
        const std::string vector = concat(type % 2 == 0 ? 'i' : 'u', width, "vec2");
        switch (kind) {
            case 2:
                return concat('(', first, name_list(" + ", " - ", " * ", " & ", " | ", " ^ ").at(below(6)), second,
                              ')');
            case 3:
                return concat('(', first, below(2) == 0 ? " << " : " >> ", below(width), ')');
            case 4:
                return concat('(', first, " / ", name, '(', 2 + below(100), "))");
            case 5:
                return concat('(', below(2) == 0 ? '-' : '~', first, ')');
            case 6:
                return concat('(', expression(type, 0), below(2) == 0 ? " < " : " >= ", second, " ? ", first, " : ",
                              second, ')');
            case 7:
                return concat('(', vector, '(', first, ", ", second, ").yx * ", vector, "(3, 5)).",
                              below(2) == 0 ? 'x' : 'y');
            default:
                return concat(name, '(', first, ')');
        }
    }

    std::mt19937_64 random_;
};

TEST(ReflectedLengths, AreWhatTheDriverWorksOut) {
    constexpr std::uint32_t arrays = 10;
    const Sandbox box;
    RandomLengths lengths(setting("SEED", 1));
    const unsigned shaders = setting("SHADERS", 12);
    for (unsigned shader = 0; shader < shaders; ++shader) box.write(concat(shader, ".comp"), lengths.shader(arrays));
    box.cook({"."});
    Gpu gpu;
    for (unsigned shader = 0; shader < shaders; ++shader) {
        const CookedStage stage = must(load_stage(box / concat(shader, ".comp.spv")));
        const Bytes result = gpu.run_compute(stage, {{0, Bytes(std::size_t{4} * arrays)}}).at(0);
        std::array<std::uint32_t, arrays> seen{};
        std::memcpy(seen.data(), result.data(), sizeof seen);
        for (std::uint32_t i = 0; i < arrays; ++i) {
            const Member& array = stage.sidecar.reflection.resources.at(i + 1).buffer.value().members.at(0);
            EXPECT_EQ(array.array_count, seen.at(i)) << join(array.array.spec, "") << " in\n"
                                                     << box.read(concat(shader, ".comp"));
        }
    }
}

}  // namespace
}  // namespace shaderc_cook::test
