#include <cmath>
#include <functional>
#include <random>
#include <set>

#include "shaderc_cook/diff.hpp"
#include "shaderc_cook/stable_hash.hpp"
#include "support/expect.hpp"
#include "support/rich_sidecar.hpp"

// The benchmark scene of docs/library.md: an engine's own data, outside our namespace.
namespace engine {

enum class Quality : std::uint8_t { low, high };

struct Transform {
    std::array<float, 3> position{};
    float scale = 1;
};

struct SceneLayout {
    std::string name;
    std::uint64_t seed = 0;
    Quality quality = Quality::low;
    std::vector<std::string> options;
    std::vector<Transform> objects;
};

}  // namespace engine

template <>
inline constexpr auto shaderc_cook::fields<engine::Transform> =
    field_list(field("position", &engine::Transform::position), field("scale", &engine::Transform::scale));

template <>
inline constexpr auto shaderc_cook::fields<engine::SceneLayout> =
    field_list(field("name", &engine::SceneLayout::name), field("seed", &engine::SceneLayout::seed),
               field("quality", &engine::SceneLayout::quality), unordered("options", &engine::SceneLayout::options),
               field("objects", &engine::SceneLayout::objects));

namespace shaderc_cook::test {
namespace {

/// Changes each leaf of `value` in turn, calls `changed` with its path, and puts it back.
template <class T>
void mutate_each(T& value, const std::string& path, const std::function<void(const std::string&)>& changed) {
    const T original = value;
    const auto try_value = [&](T other) {
        value = std::move(other);
        changed(path);
        value = original;
    };
    if constexpr (std::same_as<T, bool>) {
        try_value(!value);
    } else if constexpr (std::is_arithmetic_v<T>) {
        try_value(value + 1);
    } else if constexpr (NamedEnum<T>) {
        try_value(static_cast<T>((static_cast<std::size_t>(value) + 1) % enum_names<T>.size()));
    } else if constexpr (std::same_as<T, std::string>) {
        try_value(value + 'x');
    } else if constexpr (List<T>) {
        for (std::size_t i = 0; i < value.size(); ++i) mutate_each(value[i], concat(path, '[', i, ']'), changed);
        if constexpr (Vector<T>) {
            T longer = value;
            longer.emplace_back();
            try_value(longer);
        }
    } else if constexpr (Optional<T>) {
        if (value) mutate_each(*value, path, changed);
        try_value(value ? T{} : T{typename T::value_type{}});
    } else if constexpr (Variant<T>) {
        std::visit([&](auto& held) { mutate_each(held, path, changed); }, value);
    } else {
        for_each_field<T>(
            [&](const auto& row) { mutate_each(value.*row.member, concat(path, '.', row.name), changed); });
    }
}

template <class T>
void shuffle_unordered(T& value, std::mt19937& random) {
    if constexpr (List<T>) {
        for (auto& element : value) shuffle_unordered(element, random);
    } else if constexpr (Optional<T>) {
        if (value) shuffle_unordered(*value, random);
    } else if constexpr (Described<T>) {
        for_each_field<T>([&]<class Row>(const Row& row) {
            shuffle_unordered(value.*row.member, random);
            if constexpr (Vector<typename Row::Value>) {
                if (row.is_unordered) std::shuffle((value.*row.member).begin(), (value.*row.member).end(), random);
            }
        });
    }
}

TEST(StableHash, IsFnv1a) {
    EXPECT_EQ(StableHasher{}.hash(), 0xCBF29CE484222325);
    EXPECT_EQ(StableHasher{}.append("foobar").hash(), 0x85944171F73967E8);
    EXPECT_EQ(to_hex(0xAB), "00000000000000ab");
}

TEST(StableHash, EncodesFixedWidthLittleEndianWithLengths) {
    using namespace std::string_literals;
    EXPECT_EQ(encoded(std::uint32_t{0x01020304}), "\4\3\2\1");
    EXPECT_EQ(encoded(std::int16_t{-2}), "\xFE\xFF");
    EXPECT_EQ(encoded("ab"s), "\2\0\0\0\0\0\0\0ab"s);
    EXPECT_EQ(encoded(Stage::miss), encoded("miss"));
    EXPECT_EQ(encoded(engine::Quality::high), "\1");
    EXPECT_NE(stable_hash(Strings{"ab", "c"}), stable_hash(Strings{"a", "bc"}));
}

TEST(StableHash, MakesZeroAndNanCanonical) {
    EXPECT_EQ(stable_hash(-0.0F), stable_hash(0.0F));
    EXPECT_EQ(stable_hash(-0.0), stable_hash(0.0));
    EXPECT_EQ(stable_hash(std::nanf("1")), stable_hash(-std::nanf("2")));
    EXPECT_EQ(stable_hash(std::nan("1")), stable_hash(-std::nan("2")));
    EXPECT_NE(stable_hash(INFINITY), stable_hash(NAN));
    EXPECT_NE(stable_hash(1.0F), stable_hash(-1.0F));
}

TEST(StableHash, TellsScenesWithOneNameApart) {
    const engine::SceneLayout scene{"forest", 7, engine::Quality::high, {"fog", "shadows"}, {{{1, 2, 3}}, {{4, 5, 6}}}};
    const auto hash_after = [&](auto change) {
        engine::SceneLayout other = scene;
        change(other);
        return stable_hash(other);
    };
    EXPECT_NE(hash_after([](auto& s) { s.seed = 8; }), stable_hash(scene));
    EXPECT_NE(hash_after([](auto& s) { s.objects[1].position[2] = 6.5F; }), stable_hash(scene));
    EXPECT_NE(hash_after([](auto& s) { std::swap(s.objects[0], s.objects[1]); }), stable_hash(scene));
    EXPECT_EQ(hash_after([](auto& s) { std::swap(s.options[0], s.options[1]); }), stable_hash(scene));
}

TEST(StableHash, EveryFieldReachesHashJsonComparisonAndDiff) {
    const Reflection original = rich_reflection();
    Reflection changed = original;
    std::set<std::uint64_t> hashes{stable_hash(original)};
    mutate_each(changed, "reflection", [&](const std::string& path) {
        EXPECT_TRUE(hashes.insert(stable_hash(changed)).second) << path;
        EXPECT_FALSE(changed == original) << path;
        EXPECT_THAT(diff(original, changed).changes, Not(IsEmpty())) << path;
        const Sidecar sidecar = make_sidecar(changed, {}, tiny_module);
        const auto loaded = parse_sidecar(to_json(sidecar));
        EXPECT_TRUE(loaded && *loaded == sidecar) << path;
    });
    EXPECT_GT(hashes.size(), 400U);
}

TEST(StableHash, UsageIsCheckedButStaysOutsideIt) {
    const Sidecar original = rich_sidecar();
    Sidecar changed = original;
    mutate_each(changed.usage, "usage", [&](const std::string& path) {
        EXPECT_EQ(make_sidecar(changed.reflection, changed.usage, tiny_module).stable_hash, original.stable_hash)
            << path;
        const auto loaded = parse_sidecar(to_json(changed));
        EXPECT_TRUE(!loaded && loaded.error().fault == LoadFault::edited) << path;
    });
}

TEST(StableHash, IgnoresTheOrderOfEveryList) {
    std::mt19937 random(setting("SEED", 1));
    const Sidecar original = rich_sidecar();
    for (int round = 0; round < 50; ++round) {
        Sidecar shuffled = original;
        shuffle_unordered(shuffled, random);
        EXPECT_EQ(stable_hash(shuffled.reflection), original.stable_hash);
        const auto loaded = parse_sidecar(to_json(shuffled));
        EXPECT_TRUE(loaded && *loaded == original);
    }
}

}  // namespace
}  // namespace shaderc_cook::test
