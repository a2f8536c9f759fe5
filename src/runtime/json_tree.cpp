#include "runtime/json_tree.hpp"

#include <iterator>

#include <nlohmann/json.hpp>

#include "runtime/text.hpp"

namespace shaderc_cook {
namespace {

/// Reads through a position that the builder can see, since SAX events carry none.
struct SharedCursor {
    // NOLINTBEGIN(readability-identifier-naming): the standard's names
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;
    // NOLINTEND(readability-identifier-naming)

    const char** position;

    reference operator*() const { return **position; }
    SharedCursor& operator++() {
        ++*position;
        return *this;
    }
    bool operator==(const SharedCursor& other) const { return *position == *other.position; }
};

class TreeBuilder {
public:
    explicit TreeBuilder(std::string_view text) : text_(text), position_(text.data()) { values_.reserve(64); }

    Result<JsonNode> build() {
        const char* end = text_.data() + text_.size();
        if (!nlohmann::json::sax_parse(SharedCursor{&position_}, SharedCursor{&end}, this,
                                       nlohmann::json::input_format_t::json, true, true)) {
            return Diagnostic{.line = line_at(text_, offset()), .message = problem_};
        }
        return std::move(values_.front());
    }

    bool null() { return add(JsonKind::null); }
    bool boolean(bool value) { return add(JsonKind::boolean, value ? 1 : 0); }
    bool number_integer(std::int64_t value) { return add_number(value, std::to_string(value)); }
    bool number_unsigned(std::uint64_t value) { return add_number(value, std::to_string(value)); }
    bool number_float(double value, const std::string& spelling) { return add_number(value, spelling); }
    bool string(const std::string& value) { return add(JsonKind::string, 0, value); }
    static bool binary(const nlohmann::json::binary_t& /*never in text*/) { return false; }
    bool start_object(std::size_t /*unknown*/) { return open(JsonKind::object); }
    bool start_array(std::size_t /*unknown*/) { return open(JsonKind::list); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }

    bool key(const std::string& name) {
        start_node().key = name;
        after_key_ = true;
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const std::exception& error) {
        const std::string_view what = error.what();
        const std::size_t cause = what.find(" - ");
        problem_ = concat("invalid JSON: ", what.substr(cause == std::string_view::npos ? 0 : cause + 3, 200));
        const std::string_view before = trimmed(text_.substr(0, offset()));
        if (before.ends_with(',') && (text_[offset()] == '}' || text_[offset()] == ']')) {
            problem_ += " (remove the comma before it)";
        }
        return false;
    }

private:
    /// Of the last character read.
    [[nodiscard]] std::uint32_t offset() const {
        return static_cast<std::uint32_t>(std::max<std::ptrdiff_t>(position_ - text_.data(), 1) - 1);
    }

    JsonNode& start_node() {
        JsonNode& node = values_.emplace_back();
        node.offset = offset();
        return node;
    }

    bool add(JsonKind kind, double number = 0, std::string_view text = {}) {
        JsonNode& node = std::exchange(after_key_, false) ? values_.back() : start_node();
        node.kind = kind;
        node.number = number;
        if (!text.empty()) node.text = text;
        return true;
    }

    bool add_number(auto value, std::string_view spelling) {
        return add(JsonKind::number, static_cast<double>(value), spelling);
    }

    bool open(JsonKind kind) {
        if (open_.size() == JsonDocument::max_depth) {
            problem_ = concat("JSON nested more than ", JsonDocument::max_depth, " levels deep");
            return false;
        }
        add(kind);
        open_.push_back(static_cast<std::ptrdiff_t>(values_.size()));
        return true;
    }

    bool close() {
        const auto first = values_.begin() + open_.back();
        std::prev(first)->children.assign(std::make_move_iterator(first), std::make_move_iterator(values_.end()));
        values_.erase(first, values_.end());
        open_.pop_back();
        return true;
    }

    std::string_view text_;
    const char* position_;
    std::vector<JsonNode> values_;      ///< The open containers, each followed by its children so far.
    std::vector<std::ptrdiff_t> open_;  ///< Where each open container's children start.
    bool after_key_ = false;
    std::string problem_;
};

std::optional<std::string> place_of(std::uint32_t wanted, const JsonNode& node) {
    if (wanted == node.offset) return "";
    for (std::size_t i = 0; i < node.children.size(); ++i) {
        if (const auto rest = place_of(wanted, node.children[i])) {
            return node.kind == JsonKind::list ? concat('[', i, ']', *rest) : concat('.', node.children[i].key, *rest);
        }
    }
    return std::nullopt;
}

/// Readers disagree on which of two equal keys counts, so a file with them has no one meaning.
const JsonNode* repeated_key(const JsonNode& node, std::vector<const JsonNode*>& scratch) {
    if (node.kind == JsonKind::object) {
        scratch.clear();
        for (const JsonNode& child : node.children) scratch.push_back(&child);
        std::sort(scratch.begin(), scratch.end(), [](const JsonNode* a, const JsonNode* b) {
            if (a->key.size() != b->key.size()) return a->key.size() < b->key.size();
            return std::tie(a->key, a->offset) < std::tie(b->key, b->offset);
        });
        const auto first = std::adjacent_find(scratch.begin(), scratch.end(),
                                              [](const JsonNode* a, const JsonNode* b) { return a->key == b->key; });
        if (first != scratch.end()) return first[1];
    }
    for (const JsonNode& child : node.children) {
        if (const JsonNode* found = child.children.empty() ? nullptr : repeated_key(child, scratch)) return found;
    }
    return nullptr;
}

}  // namespace

const JsonNode* JsonNode::find(std::string_view wanted) const {
    for (const JsonNode& child : children) {
        if (child.key == wanted) return &child;
    }
    return nullptr;
}

void JsonNode::reject(std::string message) const { throw JsonMistake{offset, std::move(message)}; }

const JsonNode& JsonNode::expect(JsonKind wanted) const {
    if (kind != wanted) reject(concat("expected ", wanted, ", found ", kind));
    return *this;
}

void JsonNode::expect_keys(std::span<const std::string_view> known) const {
    for (const JsonNode& child : expect(JsonKind::object).children) {
        if (!std::ranges::contains(known, child.key)) {
            child.reject(
                concat("unknown key \"", child.key, "\"; the nearest valid one is \"", nearest(child.key, known), '"'));
        }
    }
}

Result<JsonDocument> JsonDocument::parse(std::string_view bytes, std::string_view file) {
    const auto located = [&](Diagnostic error) {
        error.file = file;
        return error;
    };
    auto text = decode_text(bytes);
    if (!text) return located(text.error());
    if (trimmed(*text).empty()) return located({.message = "the file is empty"});
    auto root = TreeBuilder(*text).build();
    if (!root) {
        Diagnostic error = located(root.error());
        error.excerpt = excerpt_of(*text, error.line);
        return error;
    }
    JsonDocument document;
    document.file_ = file;
    document.text_ = std::move(*text);
    document.root_ = std::move(*root);
    std::vector<const JsonNode*> scratch;
    if (const JsonNode* repeated = repeated_key(document.root_, scratch)) {
        return document.error_at(repeated->offset, concat("the key \"", repeated->key, "\" is given twice"));
    }
    return document;
}

Diagnostic JsonDocument::error_at(std::uint32_t offset, std::string_view message) const {
    std::string place = place_of(offset, root_).value_or("");
    if (place.starts_with('.')) place.erase(0, 1);
    const std::uint32_t line = line_at(text_, offset);
    return {file_, line, concat(place, place.empty() ? "" : ": ", message), Severity::error, excerpt_of(text_, line)};
}

void append_json_string(std::string& json, std::string_view text) {
    if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
        append(json, '"', text, '"');
    } else {
        json += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }
}

}  // namespace shaderc_cook
