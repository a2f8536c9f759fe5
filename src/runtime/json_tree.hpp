// Parsed JSON that remembers what nlohmann's own tree forgets: where each value stood, and how a number was spelled.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/strings.hpp"
#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

enum class JsonKind : std::uint8_t { null, boolean, number, string, list, object };

template <>
inline constexpr auto enum_names<JsonKind> =
    name_list("null", "true or false", "a number", "a string", "a list", "an object");

struct JsonNode {
    JsonKind kind = JsonKind::null;
    std::uint32_t offset = 0;  ///< Of its key, or else its first token, in the decoded text.
    double number = 0;         ///< 0 or 1 for a boolean.
    std::string key{};         ///< Set inside an object.
    std::string text{};        ///< A string's value or a number's spelling.
    std::vector<JsonNode> children{};

    [[nodiscard]] const JsonNode* find(std::string_view wanted) const;

    /// These three throw JsonMistake.
    const JsonNode& expect(JsonKind wanted) const;  // NOLINT(modernize-use-nodiscard): also called for the check alone
    void expect_keys(std::span<const std::string_view> known) const;
    [[noreturn]] void reject(std::string message) const;
};

/// Thrown while interpreting a tree, and caught by `JsonDocument::interpret`.
struct JsonMistake {
    std::uint32_t offset;
    std::string message;
};

class JsonDocument {
public:
    static constexpr std::size_t max_depth = 160;

    /// Takes any encoding that `decode_text` does, and comments. Refuses a repeated key.
    static Result<JsonDocument> parse(std::string_view bytes, std::string_view file);

    [[nodiscard]] const JsonNode& root() const { return root_; }

    /// An error with the file and line of the node at `offset`, and its place, such as "rules[2].match".
    [[nodiscard]] Diagnostic error_at(std::uint32_t offset, std::string_view message) const;

    template <class Reader>
    auto interpret(Reader read) const -> Result<decltype(read(root()))> {
        try {
            return read(root_);
        } catch (const JsonMistake& mistake) {
            return error_at(mistake.offset, mistake.message);
        }
    }

private:
    std::string file_;
    std::string text_;
    JsonNode root_;
};

/// Appends `text` as a JSON string. Bytes that are not UTF-8 become U+FFFD.
void append_json_string(std::string& json, std::string_view text);

}  // namespace shaderc_cook
