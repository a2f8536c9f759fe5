// Field lists: one table under each plain struct drives its comparison, hashing, JSON and diff.
//
//     struct Scene { std::uint64_t seed; std::vector<Object> objects; };
//
//     template <>
//     inline constexpr auto shaderc_cook::fields<Scene> =
//         field_list(field("seed", &Scene::seed), unordered("objects", &Scene::objects));
//
// A table that leaves a member out, or names one twice, does not compile.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace shaderc_cook {

/// One row of a field list.
template <class OwnerType, class ValueType>
struct Field {
    using Owner = OwnerType;
    using Value = ValueType;

    std::string_view name;
    Value Owner::* member;
    bool is_unordered = false;
    bool is_sparse = false;
    bool is_hashed = true;
    bool is_addition = false;

    /// JSON leaves the field out while it has its default value. It is hashed all the same.
    [[nodiscard]] constexpr Field sparse() const { return {name, member, is_unordered, true, is_hashed, is_addition}; }

    /// The field is stored but is no part of the struct's identity.
    [[nodiscard]] constexpr Field unhashed() const {
        return {name, member, is_unordered, is_sparse, false, is_addition};
    }

    /// For a field that joins a struct whose hashes are already stored. While it is zero or empty, JSON and the hash
    /// both leave it out, so values that do not need it keep their hashes.
    [[nodiscard]] constexpr Field added() const { return {name, member, is_unordered, true, is_hashed, true}; }
};

template <class Owner, class Value>
constexpr Field<Owner, Value> field(std::string_view name, Value Owner::* member) {
    return {name, member};
}

/// A list whose order means nothing: it hashes the same however it is shuffled.
template <class Owner, class Element>
constexpr Field<Owner, std::vector<Element>> unordered(std::string_view name, std::vector<Element> Owner::* member) {
    return {name, member, true};
}

/// A struct whose keys JSON shows as the owner's own.
template <class Owner, class Value>
constexpr Field<Owner, Value> embedded(Value Owner::* member) {
    return {{}, member};
}

namespace detail {

struct AnyInitializer {
    template <class T>
    operator T() const;  // NOLINT(google-explicit-constructor): stands for any member
};

template <class T, std::size_t... Index>
constexpr bool takes_initializers(std::index_sequence<Index...> /*count*/) {
    return requires { T{(void(Index), AnyInitializer{})...}; };
}

template <class T, template <class...> class Template>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance<Template<Arguments...>, Template> = true;

template <class T>
inline constexpr bool is_std_array = false;
template <class T, std::size_t Size>
inline constexpr bool is_std_array<std::array<T, Size>> = true;

template <class Owner, class Value, class... Values>
constexpr std::size_t times_named(Value Owner::* member, const Field<Owner, Values>&... rows) {
    const auto names_it = [&]<class Other>(const Field<Owner, Other>& row) -> std::size_t {
        if constexpr (std::is_same_v<Other, Value>) {
            return row.member == member ? 1 : 0;
        } else {
            return 0;
        }
    };
    return (names_it(rows) + ...);
}

/// Not constexpr, so that a field list that calls it does not compile, and the error shows this name.
inline void a_field_list_names_one_member_twice() {}

}  // namespace detail

/// Builds a field list and checks that it has one row for each member. Use std::array, not C arrays, for members.
template <class Owner, class... Values>
constexpr auto field_list(Field<Owner, Values>... rows) {
    static_assert(detail::takes_initializers<Owner>(std::make_index_sequence<sizeof...(Values)>{}) &&
                      !detail::takes_initializers<Owner>(std::make_index_sequence<sizeof...(Values) + 1>{}),
                  "a field list needs exactly one row for each member of its struct");
    if (((detail::times_named(rows.member, rows...) > 1) || ...)) detail::a_field_list_names_one_member_twice();
    return std::tuple{rows...};
}

/// Specialize with `field_list(...)` to describe a struct.
template <class T>
inline constexpr auto fields = nullptr;

/// Specialize with an array of names, in value order from 0. Such an enum is stored and hashed by name.
template <class T>
inline constexpr auto enum_names = nullptr;

template <class T>
concept Described = !std::is_null_pointer_v<decltype(fields<T>)>;
template <class T>
concept NamedEnum = std::is_enum_v<T> && !std::is_null_pointer_v<decltype(enum_names<T>)>;
template <class T>
concept Vector = detail::is_instance<T, std::vector>;
template <class T>
concept List = Vector<T> || detail::is_std_array<T>;
template <class T>
concept Optional = detail::is_instance<T, std::optional>;
template <class T>
concept Variant = detail::is_instance<T, std::variant>;

/// Calls `visit(row)` for each row of T's field list, in order.
template <Described T, class Visitor>
constexpr void for_each_field(Visitor&& visit) {
    std::apply([&](const auto&... row) { (visit(row), ...); }, fields<T>);
}

template <Described T>
bool operator==(const T& a, const T& b) {
    return std::apply([&](const auto&... row) { return ((a.*row.member == b.*row.member) && ...); }, fields<T>);
}

template <NamedEnum E>
constexpr std::string_view name_of(E value) {
    return enum_names<E>[static_cast<std::size_t>(value)];
}

template <NamedEnum E>
constexpr std::optional<E> enum_from_name(std::string_view name) {
    for (std::size_t i = 0; i < enum_names<E>.size(); ++i) {
        if (enum_names<E>[i] == name) return static_cast<E>(i);
    }
    return std::nullopt;
}

template <class... Names>
constexpr auto name_list(Names... names) {
    return std::array<std::string_view, sizeof...(Names)>{names...};
}

}  // namespace shaderc_cook
