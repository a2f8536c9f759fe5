// JSON to structs, by their field lists. Mistakes are thrown as JsonMistake; see JsonDocument::interpret.
#pragma once

#include <charconv>
#include <cmath>
#include <limits>

#include "runtime/json_tree.hpp"

namespace shaderc_cook {

template <class T>
void read_json(const JsonNode& node, T& value);

namespace detail {

inline std::uint64_t read_hash(const JsonNode& node) {
    const std::string& digits = node.expect(JsonKind::string).text;
    std::uint64_t hash = 0;
    const char* const end = digits.data() + digits.size();
    if (digits.size() != 16 || std::from_chars(digits.data(), end, hash, 16).ptr != end) {
        node.reject("expected a hash of 16 hex digits");
    }
    return hash;
}

inline std::uint32_t read_count(const JsonNode& node) {
    const double number = node.expect(JsonKind::number).number;
    if (number < 0 || number > std::numeric_limits<std::uint32_t>::max() || number != std::floor(number)) {
        node.reject(concat("expected a whole number from 0 to 4294967295, found ", node.text));
    }
    return static_cast<std::uint32_t>(number);
}

template <NamedEnum E>
E read_enum(const JsonNode& node) {
    const auto value = enum_from_name<E>(node.expect(JsonKind::string).text);
    if (!value) node.reject(concat("unknown value \"", node.text, "\"; expected one of ", join(enum_names<E>, ", ")));
    return *value;
}

template <List T>
void read_list(const JsonNode& node, T& list) {
    const auto& elements = node.expect(JsonKind::list).children;
    if constexpr (Vector<T>) list.resize(elements.size());
    if (list.size() != elements.size()) node.reject(concat("expected ", list.size(), " entries"));
    for (std::size_t i = 0; i < list.size(); ++i) read_json(elements[i], list[i]);
}

template <Described T>
void read_fields(const JsonNode& node, T& value) {
    node.expect(JsonKind::object);
    for_each_field<T>([&](const auto& row) {
        if (const JsonNode* child = row.name.empty() ? &node : node.find(row.name)) {
            read_json(*child, value.*row.member);
        } else if (!row.is_sparse) {
            node.reject(concat("the key \"", row.name, "\" is missing"));
        }
    });
}

}  // namespace detail

/// Every 64-bit field is a hash, and so a string of hex digits. Keys that T does not have are ignored.
template <class T>
void read_json(const JsonNode& node, T& value) {
    if constexpr (std::same_as<T, bool>) {
        value = node.expect(JsonKind::boolean).number != 0;
    } else if constexpr (std::same_as<T, std::uint32_t>) {
        value = detail::read_count(node);
    } else if constexpr (std::same_as<T, std::uint64_t>) {
        value = detail::read_hash(node);
    } else if constexpr (std::same_as<T, double>) {
        value = node.expect(JsonKind::number).number;
    } else if constexpr (std::same_as<T, std::string>) {
        value = node.expect(JsonKind::string).text;
    } else if constexpr (NamedEnum<T>) {
        value = detail::read_enum<T>(node);
    } else if constexpr (List<T>) {
        detail::read_list(node, value);
    } else if constexpr (Optional<T>) {
        read_json(node, value.emplace());
    } else if constexpr (Variant<T>) {
        if (node.kind == JsonKind::boolean) return read_json(node, value.template emplace<bool>());
        if (node.kind == JsonKind::string) return read_json(node, value.template emplace<std::string>());
        read_json(node, value.template emplace<double>());
    } else {
        detail::read_fields(node, value);
    }
}

template <class T>
T json_as(const JsonNode& node) {
    T value{};
    read_json(node, value);
    return value;
}

}  // namespace shaderc_cook
