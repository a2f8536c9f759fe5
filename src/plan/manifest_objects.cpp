#include "plan/manifest_objects.hpp"

#include "compiler/options.hpp"
#include "runtime/path_strings.hpp"

namespace shaderc_cook {
namespace {

struct PartKeys {
    std::string_view where;
    std::vector<std::string_view> keys;
};

template <Described T>
std::vector<std::string_view> keys_of(std::string_view more = {}) {
    std::vector<std::string_view> keys;
    for_each_field<T>([&](const auto& row) { keys.push_back(row.name); });
    for (const std::string_view key : split(more, ' ')) {
        if (!key.empty()) keys.push_back(key);
    }
    return keys;
}

std::vector<std::string_view> settings_and(std::string_view more) {
    std::vector<std::string_view> keys = keys_of<CompileOptions>(more);
    keys.insert(keys.end(), {"name", "matrix", "matrixExclude", "permutations"});
    return keys;
}

/// By ManifestPart.
const std::array<PartKeys, 9>& manifest_parts() {
    static const std::array<PartKeys, 9> parts{{
        {"at the top", settings_and("$schema version sources exclude output cacheDir pack header embed namespace "
                                    "headerTypes headerIncludes variants rules programs bindings sets sharedSets")},
        {"in a rule", settings_and("match variants")},
        {"in a variant", settings_and("")},
        {"in a program", split("stages each groups bindings sets", ' ')},
        {"in a program's stage", split("source variant entry", ' ')},
        {"in an entry of \"bindings\"", keys_of<BindingOverride>()},
        {"in an entry of \"sets\"", split("set flags external bindings", ' ')},
        {"in an entry of \"sharedSets\"", split("set flags external bindings programs pushConstants", ' ')},
        {"in a set's own \"bindings\"", keys_of<Binding>()},
    }};
    return parts;
}

}  // namespace

ObjectReader::ObjectReader(const JsonNode& node, ManifestPart part) : node_(node.expect(JsonKind::object)) {
    const PartKeys& own = manifest_parts().at(static_cast<std::size_t>(part));
    for (const JsonNode& child : node.children) {
        if (std::ranges::contains(own.keys, child.key)) continue;
        std::vector<std::string_view> homes;
        for (const PartKeys& other : manifest_parts()) {
            if (std::ranges::contains(other.keys, child.key)) homes.push_back(other.where);
        }
        if (homes.empty()) break;
        child.reject(concat('"', child.key, "\" does not belong ", own.where, "; it goes ", join(homes, " or ")));
    }
    node.expect_keys(own.keys);
}

const JsonNode& ObjectReader::required(std::string_view key) const {
    const JsonNode* found = find(key);
    if (found == nullptr) node_.reject(concat("the key \"", key, "\" is missing"));
    return *found;
}

std::span<const JsonNode> ObjectReader::children(std::string_view key, JsonKind kind) const {
    const JsonNode* found = find(key);
    return found == nullptr ? std::span<const JsonNode>{} : found->expect(kind).children;
}

std::string path_text_of(const JsonNode& node) {
    const std::string& text = node.expect(JsonKind::string).text;
    if (text.empty()) node.reject("a path cannot be empty");
    if (std::ranges::any_of(text, [](char c) { return static_cast<unsigned char>(c) < ' '; })) {
        node.reject("the path holds a control character; in JSON, write a backslash as \\\\ or use /");
    }
    return with_forward_slashes(text);
}

Stage stage_named_by(const JsonNode& node) {
    const auto stage = parse_stage(json_as<std::string>(node));
    return stage ? *stage : json_as<Stage>(node);  // For its message.
}

}  // namespace shaderc_cook
