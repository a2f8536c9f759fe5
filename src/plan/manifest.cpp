#include "plan/manifest.hpp"

#include <map>
#include <numeric>
#include <set>

#include "plan/naming.hpp"
#include "platform/paths.hpp"
#include "runtime/json_reader.hpp"

namespace shaderc_cook {
namespace {

constexpr std::uint64_t max_manifest_bytes = std::uint64_t{16} << 20;

/// Hands out an object's values and remembers which keys were asked for, so the valid keys are listed only once.
class ObjectReader {
public:
    explicit ObjectReader(const JsonNode& node) : node_(node.expect(JsonKind::object)) {}

    const JsonNode* find(std::string_view key) {
        known_.push_back(key);
        return node_.find(key);
    }

    template <class T>
    void read(std::string_view key, T& value) {
        if (const JsonNode* found = find(key)) read_json(*found, value);
    }

    std::span<const JsonNode> list(std::string_view key) {
        const JsonNode* found = find(key);
        return found == nullptr ? std::span<const JsonNode>{} : found->expect(JsonKind::list).children;
    }

    /// The entries of an object whose keys the user chooses.
    std::span<const JsonNode> entries(std::string_view key) {
        const JsonNode* found = find(key);
        return found == nullptr ? std::span<const JsonNode>{} : found->expect(JsonKind::object).children;
    }

    void reject_other_keys() const { node_.expect_keys(known_); }

private:
    const JsonNode& node_;
    std::vector<std::string_view> known_;
};

void require(const JsonNode& node, const Result<void>& checked) {
    if (!checked) node.reject(checked.error().message);
}

std::string path_text_of(const JsonNode& node) {
    const std::string& text = node.expect(JsonKind::string).text;
    if (text.empty()) node.reject("a path cannot be empty");
    if (std::any_of(text.begin(), text.end(), [](char c) { return static_cast<unsigned char>(c) < ' '; })) {
        node.reject("the path holds a control character; in JSON, write a backslash as \\\\ or use /");
    }
    return with_forward_slashes(text);
}

Pattern glob_of(const JsonNode& node) {
    auto glob = Glob::parse(path_text_of(node));
    if (!glob) node.reject(glob.error().message);
    return {std::move(*glob), node.text, node.offset};
}

std::optional<std::string> define_value(const std::string& name, const JsonNode& node) {
    if (node.kind == JsonKind::list || node.kind == JsonKind::object) {
        node.reject("a define's value is a number, a string, true, false or null; a list of values goes in \"matrix\"");
    }
    const std::string value = node.kind == JsonKind::boolean ? concat(static_cast<int>(node.number)) : node.text;
    require(node, check_define(name, value));
    return node.kind == JsonKind::null ? std::nullopt : std::optional(value);
}

Axis axis_of(const JsonNode& node) {
    Axis axis{node.key};
    if (!is_identifier(axis.name)) node.reject(concat('"', axis.name, "\" is not a macro name"));
    std::set<std::optional<std::string>> seen;
    for (const JsonNode& value : node.expect(JsonKind::list).children) {
        if (!seen.insert(axis.values.emplace_back(define_value(axis.name, value))).second)
            value.reject("the value is listed twice");
    }
    if (axis.values.empty()) node.reject("an axis needs at least one value");
    return axis;
}

Placed<BindingOverride> override_of(const JsonNode& node) {
    std::vector<std::string_view> keys;
    for_each_field<BindingOverride>([&](const auto& row) { keys.push_back(row.name); });
    node.expect_keys(keys);
    auto change = json_as<BindingOverride>(node);
    if (change.name.empty() && !change.binding) node.reject(R"(choose a binding by "name", or by "set" and "binding")");
    return {std::move(change), node.offset};
}

/// Union-find over the positions of a list.
class Partition {
public:
    explicit Partition(std::size_t size) : parents_(size) {
        std::iota(parents_.begin(), parents_.end(), std::size_t{0});
    }

    std::size_t leader_of(std::size_t element) {
        while (parents_[element] != element) element = parents_[element] = parents_[parents_[element]];
        return element;
    }

    void unite(std::size_t a, std::size_t b) { parents_[leader_of(a)] = leader_of(b); }

private:
    std::vector<std::size_t> parents_;
};

using ProgramsByName = std::map<std::string_view, std::size_t>;

/// One entry of "sharedSets": its set number, and the positions of its programs.
std::pair<std::uint32_t, std::vector<std::size_t>> shared_set_of(const JsonNode& node, const ProgramsByName& programs) {
    const JsonNode* number = &node;
    std::span<const JsonNode> listed;
    if (node.kind == JsonKind::object) {
        ObjectReader object(node);
        number = object.find("set");
        listed = object.list("programs");
        object.reject_other_keys();
        if (number == nullptr) node.reject("the key \"set\" is missing");
    }
    const auto set = json_as<std::uint32_t>(*number);
    if (set >= max_descriptor_sets) number->reject(concat("set numbers end at ", max_descriptor_sets - 1));
    if (programs.empty()) node.reject("there are no \"programs\" to share a set");
    std::vector<std::size_t> members(node.find("programs") == nullptr ? programs.size() : 0);
    std::iota(members.begin(), members.end(), std::size_t{0});
    for (const JsonNode& member : listed) {
        const auto found = programs.find(json_as<std::string>(member));
        if (found == programs.end()) {
            std::vector<std::string_view> names;
            for (const auto& [name, position] : programs) names.push_back(name);
            member.reject(concat("no such program; the nearest is \"", nearest(member.text, names), '"'));
        }
        members.push_back(found->second);
    }
    return {set, std::move(members)};
}

/// Each entry is a group of its own. A program has one layout for a set, so entries that name both alike become one.
void read_shared_sets(std::span<const JsonNode> entries, Manifest& manifest) {
    ProgramsByName programs;
    for (const ProgramDeclaration& program : manifest.programs) programs.emplace(program.name, programs.size());
    Partition groups(entries.size());
    Partition circles(programs.size());
    std::map<std::pair<std::size_t, std::uint32_t>, std::size_t> entry_of;  // By program and set.
    for (std::size_t entry = 0; entry < entries.size(); ++entry) {
        const auto [set, members] = shared_set_of(entries[entry], programs);
        manifest.shared_sets.push_back(set);
        for (const std::size_t member : members) {
            groups.unite(entry, entry_of.try_emplace({member, set}, entry).first->second);
            circles.unite(member, members.front());
        }
    }
    for (const auto& [use, entry] : entry_of)
        manifest.programs[use.first].shared_sets.push_back(groups.leader_of(entry));
    for (std::size_t program = 0; program < programs.size(); ++program)
        manifest.programs[program].circle = circles.leader_of(program);
}

class ManifestReader {
public:
    explicit ManifestReader(const std::string& path) : folder_(folder_of(path)) {}

    Manifest read(const JsonNode& root) {
        ObjectReader top(root);
        top.find("$schema");
        if (const JsonNode* version = top.find("version");
            version != nullptr && json_as<std::uint32_t>(*version) != 1) {
            version->reject(concat("unknown format version ", version->text, "; this release reads version 1"));
        }
        Manifest manifest;
        for (const JsonNode& node : top.list("sources")) manifest.sources.push_back({path_text_of(node), node.offset});
        if (root.find("sources") == nullptr) manifest.sources.push_back({".", root.offset});
        for (const JsonNode& node : top.list("exclude")) manifest.exclude.push_back(glob_of(node));
        read_path(top, "output", manifest.output);
        read_path(top, "cacheDir", manifest.cache_dir);
        read_codegen(top, manifest);
        manifest.rules.push_back(rule_from(top, root));
        for (const JsonNode& node : top.list("rules")) manifest.rules.push_back(matching_rule(node));
        for (const JsonNode& node : top.entries("programs")) manifest.programs.push_back(program_of(node));
        for (const JsonNode& node : top.list("bindings")) manifest.bindings.push_back(override_of(node));
        read_shared_sets(top.list("sharedSets"), manifest);
        top.reject_other_keys();
        return manifest;
    }

private:
    [[nodiscard]] std::string path_from(const JsonNode& node) const {
        return absolute_path(path_text_of(node), folder_);
    }

    void read_path(ObjectReader& object, std::string_view key, std::string& path) const {
        if (const JsonNode* node = object.find(key)) path = path_from(*node);
    }

    void read_codegen(ObjectReader& top, Manifest& manifest) const {
        read_path(top, "header", manifest.header);
        read_path(top, "embed", manifest.embed);
        if (const JsonNode* node = top.find("namespace")) {
            read_json(*node, manifest.codegen.name_space);
            require(*node, check_namespace(manifest.codegen.name_space));
        }
        for (const JsonNode& node : top.entries("headerTypes")) {
            require(node, check_type_mapping(node.key, json_as<std::string>(node)));
            manifest.codegen.types.push_back({node.key, node.text});
        }
        for (const JsonNode& node : top.list("headerIncludes")) {
            require(node, check_header_include(json_as<std::string>(node)));
            manifest.codegen.includes.push_back(node.text);
        }
    }

    template <class T>
    static void read_option(const JsonNode& node, T& value) {
        read_json(node, value);
    }

    static void read_option(const JsonNode& node, std::optional<Stage>& stage) {
        stage = parse_stage(json_as<std::string>(node));
        if (!stage) stage = json_as<Stage>(node);  // For its message.
    }

    static void read_option(const JsonNode& node, DebugInfo& debug) {
        const DebugInfo switched = node.number != 0 ? DebugInfo::source : DebugInfo::none;
        debug = node.kind == JsonKind::boolean ? switched : json_as<DebugInfo>(node);
    }

    void read_option(const JsonNode& list, std::vector<std::string>& paths) const {
        for (const JsonNode& node : list.expect(JsonKind::list).children) paths.push_back(path_from(node));
    }

    Settings settings_from(ObjectReader& object) const {
        Settings settings;
        for_each_field<CompileOptions>([&]<class Row>(const Row& row) {
            if constexpr (!std::same_as<typename Row::Value, std::vector<Define>>) {
                if (const JsonNode* node = object.find(row.name)) this->read_option(*node, settings.give(row.member));
            }
        });
        if (const JsonNode* node = object.find("name")) {
            settings.name = path_text_of(*node);
            require(*node, check_name_template(*settings.name));
        }
        for (const JsonNode& node : object.entries("defines"))
            settings.defines.push_back({node.key, {define_value(node.key, node)}});
        for (const JsonNode& node : object.entries("matrix")) settings.matrix.push_back(axis_of(node));
        return settings;
    }

    Rule rule_from(ObjectReader& object, const JsonNode& node) const {
        Rule rule{.settings = settings_from(object), .place = node.offset};
        if (node.find("variants") != nullptr) rule.variants.emplace();
        for (const JsonNode& entry : object.entries("variants")) {
            require(entry, check_plain_name(entry.key));
            ObjectReader variant(entry);
            rule.variants->push_back({entry.key, settings_from(variant)});
            variant.reject_other_keys();
        }
        return rule;
    }

    [[nodiscard]] Rule matching_rule(const JsonNode& node) const {
        ObjectReader object(node);
        const JsonNode* match = object.find("match");
        Rule rule = rule_from(object, node);
        object.reject_other_keys();
        if (match == nullptr) node.reject("a rule needs a \"match\" pattern");
        rule.match = glob_of(*match);
        return rule;
    }

    [[nodiscard]] ProgramStage program_stage_of(const JsonNode& node) const {
        if (node.kind != JsonKind::object) return {path_from(node), {}, node.offset};
        ProgramStage stage{.place = node.offset};
        ObjectReader object(node);
        read_path(object, "source", stage.source);
        object.read("variant", stage.variant);
        object.reject_other_keys();
        if (stage.source.empty()) node.reject("the key \"source\" is missing");
        return stage;
    }

    [[nodiscard]] ProgramDeclaration program_of(const JsonNode& node) const {
        for (const std::string_view step : split(node.key, '/')) require(node, check_plain_name(step));
        ProgramDeclaration program{.name = node.key, .place = node.offset};
        std::span<const JsonNode> stages;
        if (node.kind == JsonKind::object) {
            ObjectReader object(node);
            stages = object.list("stages");
            for (const JsonNode& entry : object.list("bindings")) program.bindings.push_back(override_of(entry));
            object.reject_other_keys();
        } else {
            stages = node.expect(JsonKind::list).children;
        }
        if (stages.empty()) node.reject("a program needs at least one stage");
        for (const JsonNode& stage : stages) program.stages.push_back(program_stage_of(stage));
        return program;
    }

    std::string folder_;
};

}  // namespace

Diagnostic Manifest::error_at(ManifestPlace place, std::string_view message) const {
    return JsonDocument::parse(bytes, path)->error_at(place, message);
}

Result<Manifest> parse_manifest(std::string_view bytes, const std::string& path) {
    const auto document = JsonDocument::parse(bytes, path);
    if (!document) return document.error();
    auto manifest = document->interpret([&](const JsonNode& root) { return ManifestReader(path).read(root); });
    if (manifest) {
        manifest->bytes = bytes;
        manifest->path = path;
        manifest->digest = digest_of_bytes(bytes);
    }
    return manifest;
}

Result<Manifest> load_manifest(const std::string& path) {
    const auto contents = read_file(path, max_manifest_bytes);
    if (!contents) return contents.error();
    return parse_manifest(contents->bytes, path);
}

}  // namespace shaderc_cook
