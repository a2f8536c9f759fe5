#include "plan/manifest_defines.hpp"

#include "compiler/options.hpp"
#include "platform/paths.hpp"

namespace shaderc_cook {
namespace {

constexpr std::uint64_t max_list_bytes = std::uint64_t{64} << 20;

std::optional<std::string> define_value(const std::string& name, const JsonNode& node) {
    if (node.kind == JsonKind::list || node.kind == JsonKind::object) {
        node.reject("a define's value is a number, a string, true, false or null; a list of values goes in \"matrix\"");
    }
    const std::string value = node.kind == JsonKind::boolean ? concat(static_cast<int>(node.number)) : node.text;
    require(node, check_define(name, value));
    return node.kind == JsonKind::null ? std::nullopt : std::optional(value);
}

const std::string& axis_name_of(const JsonNode& node) {
    if (!is_identifier(node.key)) node.reject(concat('"', node.key, "\" is not a macro name"));
    return node.key;
}

Axis axis_of(const JsonNode& node, std::span<const JsonNode> values) {
    Axis axis{axis_name_of(node)};
    std::set<std::optional<std::string>> seen;
    for (const JsonNode& value : values) {
        if (!seen.insert(axis.values.emplace_back(define_value(axis.name, value))).second)
            value.reject("the value is listed twice");
    }
    if (axis.values.empty()) node.reject("an axis needs at least one value");
    return axis;
}

/// The values are sorted, so that the order in which an engine recorded the entries changes nothing.
PermutationList list_of(const JsonNode& list) {
    struct Column {
        std::size_t position = 0;
        std::map<std::optional<std::string>, std::uint32_t> picks{{std::nullopt, 0}};
    };
    std::map<std::string_view, Column> columns;
    for (const JsonNode& entry : list.expect(JsonKind::list).children) {
        for (const JsonNode& node : entry.expect(JsonKind::object).children) {
            columns[axis_name_of(node)].picks.try_emplace(define_value(node.key, node));
            if (columns.size() > max_searched_axes)
                node.reject(concat("more than the limit of ", max_searched_axes, " axes"));
        }
    }
    PermutationList result;
    for (auto& [name, column] : columns) {
        column.position = result.axes.size();
        Axis& axis = result.axes.emplace_back(Axis{std::string(name)});
        for (auto& [value, pick] : column.picks) {
            pick = static_cast<std::uint32_t>(axis.values.size());
            axis.values.push_back(value);
        }
    }
    std::set<Picks> entries;
    for (const JsonNode& entry : list.children) {
        Picks picks(columns.size());
        for (const JsonNode& node : entry.children) {
            const Column& column = columns.at(node.key);
            picks[column.position] = column.picks.at(define_value(node.key, node));
        }
        entries.insert(std::move(picks));
        if (entries.size() > max_permutations)
            entry.reject(concat("more than the limit of ", max_permutations, " permutations"));
    }
    result.entries.assign(entries.begin(), entries.end());
    return result;
}

}  // namespace

std::shared_ptr<const PermutationList> DefinesReader::list_in_file(const std::string& path) {
    if (const auto known = files_.find(path); known != files_.end()) return known->second.list;
    const auto contents = read_file(path, max_list_bytes);
    if (!contents) throw Diagnostic{path, 0, contents.error().message + "; the manifest names it in \"permutations\""};
    const auto document = JsonDocument::parse(contents->bytes, path);
    auto list = document ? document->interpret(list_of) : document.error();
    if (!list) throw Diagnostic(list.error());
    return (files_[path] = {std::make_shared<const PermutationList>(std::move(*list)),
                            digest_of_bytes(contents->bytes)})
        .list;
}

void DefinesReader::read(const ObjectReader& layer, Settings& settings) {
    for (const JsonNode& node : layer.entries("defines")) {
        settings.defines.push_back({node.key, {define_value(node.key, node)}});
        values_.try_emplace(node.key);
        open_names_.insert(node.key);
    }
    for (const JsonNode& node : layer.entries("matrix")) {
        const Axis& axis = settings.matrix.emplace_back(axis_of(node, node.expect(JsonKind::list).children));
        values_[axis.name].insert(axis.values.begin(), axis.values.end());
    }
    if (const JsonNode* node = layer.find("permutations")) {
        settings.listed = node->kind == JsonKind::string ? list_in_file(absolute_path(path_text_of(*node), folder_))
                                                         : std::make_shared<const PermutationList>(list_of(*node));
        for (const Axis& axis : settings.listed->axes) {
            values_.try_emplace(axis.name);
            open_names_.insert(axis.name);
        }
    }
    for (const JsonNode& entry : layer.list("matrixExclude")) {
        Exclusion& exclusion = settings.exclusions.emplace_back();
        for (const JsonNode& term : entry.expect(JsonKind::object).children) {
            exclusion.push_back(axis_of(term, one_or_more(term)));
            excluded_terms_.push_back(&term);
        }
        if (exclusion.empty()) entry.reject("an empty entry would exclude everything");
    }
}

void DefinesReader::check_term(const JsonNode& term) const {
    const auto known = values_.find(term.key);
    if (known == values_.end()) {
        std::vector<std::string_view> names;
        for (const auto& [name, values] : values_) names.emplace_back(name);
        term.reject(concat("no \"matrix\" or \"defines\" has this name",
                           names.empty() ? "" : concat("; the nearest is ", nearest(term.key, names))));
    }
    for (const JsonNode& node : one_or_more(term)) {
        const auto value = define_value(term.key, node);
        if (value && !open_names_.contains(term.key) && !known->second.contains(value))
            node.reject(concat("no \"matrix\" gives ", term.key, " the value ", *value));
    }
}

void DefinesReader::finish(Manifest& manifest) const {
    // What an engine records changes from day to day, and must not make the manifest wrong.
    for (const JsonNode* term : files_.empty() ? excluded_terms_ : std::vector<const JsonNode*>{}) check_term(*term);
    for (const auto& [path, file] : files_) {
        manifest.list_files.push_back(path);
        manifest.digest = digest_of(manifest.digest, file.digest);
    }
}

}  // namespace shaderc_cook
