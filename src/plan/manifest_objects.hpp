// What the readers of a manifest's parts have in common. Mistakes are thrown as JsonMistake.
#pragma once

#include "plan/manifest.hpp"
#include "runtime/json_reader.hpp"

namespace shaderc_cook {

enum class ManifestPart : std::uint8_t { top, rule, variant, program, stage, binding, set, shared_set, set_binding };

class ObjectReader {
public:
    /// Refuses a key that this part does not have, and says where it belongs or what is spelled like it.
    ObjectReader(const JsonNode& node, ManifestPart part);

    [[nodiscard]] const JsonNode* find(std::string_view key) const { return node_.find(key); }
    [[nodiscard]] const JsonNode& required(std::string_view key) const;

    template <class T>
    void read(std::string_view key, T& value) const {
        if (const JsonNode* found = find(key)) read_json(*found, value);
    }

    [[nodiscard]] std::span<const JsonNode> list(std::string_view key) const { return children(key, JsonKind::list); }

    /// The entries of an object whose keys the user chooses.
    [[nodiscard]] std::span<const JsonNode> entries(std::string_view key) const {
        return children(key, JsonKind::object);
    }

private:
    [[nodiscard]] std::span<const JsonNode> children(std::string_view key, JsonKind kind) const;

    const JsonNode& node_;
};

inline void require(const JsonNode& node, const Result<void>& checked) {
    if (!checked) node.reject(checked.error().message);
}

/// A list's elements, or else the one value.
inline std::span<const JsonNode> one_or_more(const JsonNode& node) {
    return node.kind == JsonKind::list ? std::span<const JsonNode>(node.children) : std::span(&node, 1);
}

/// With forward slashes.
std::string path_text_of(const JsonNode& node);

/// By any name that `parse_stage` takes.
Stage stage_named_by(const JsonNode& node);

/// "programs", "bindings", "sets" and "sharedSets".
void read_programs(const ObjectReader& top, Manifest& manifest);

}  // namespace shaderc_cook
