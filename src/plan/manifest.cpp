#include "plan/manifest.hpp"

#include "plan/manifest_defines.hpp"
#include "plan/naming.hpp"
#include "platform/paths.hpp"

namespace shaderc_cook {
namespace {

constexpr std::uint64_t max_manifest_bytes = std::uint64_t{16} << 20;

Pattern glob_of(const JsonNode& node) {
    auto glob = Glob::parse(path_text_of(node));
    if (!glob) node.reject(glob.error().message);
    return {std::move(*glob), node.text, node.offset};
}

class ManifestReader {
public:
    explicit ManifestReader(const std::string& path) : folder_(folder_of(path)), defines_(folder_) {}

    Manifest read(const JsonNode& root) {
        if (const JsonNode* version = root.expect(JsonKind::object).find("version");
            version != nullptr && json_as<std::uint32_t>(*version) != 1) {
            version->reject(concat("unknown format version ", version->text, "; this release reads version 1"));
        }
        const ObjectReader top(root, ManifestPart::top);
        Manifest manifest;
        for (const JsonNode& node : top.list("sources")) manifest.sources.push_back({path_text_of(node), node.offset});
        if (root.find("sources") == nullptr) manifest.sources.push_back({".", root.offset});
        for (const JsonNode& node : top.list("exclude")) manifest.exclude.push_back(glob_of(node));
        read_path(top, "output", manifest.output);
        read_path(top, "cacheDir", manifest.cache_dir);
        read_path(top, "pack", manifest.pack);
        read_codegen(top, manifest);
        manifest.rules.push_back(rule_from(top, root));
        for (const JsonNode& node : top.list("rules")) manifest.rules.push_back(matching_rule(node));
        read_programs(top, manifest);
        defines_.finish(manifest);
        return manifest;
    }

private:
    [[nodiscard]] std::string path_from(const JsonNode& node) const {
        return absolute_path(path_text_of(node), folder_);
    }

    void read_path(const ObjectReader& object, std::string_view key, std::string& path) const {
        if (const JsonNode* node = object.find(key)) path = path_from(*node);
    }

    void read_codegen(const ObjectReader& top, Manifest& manifest) const {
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

    static void read_option(const JsonNode& node, std::optional<Stage>& stage) { stage = stage_named_by(node); }

    static void read_option(const JsonNode& node, std::string& standard) {
        standard = node.kind == JsonKind::number ? node.text : json_as<std::string>(node);
        require(node, check_standard(standard));
    }

    static void read_option(const JsonNode& object, std::vector<ResourceLimit>& limits) {
        for (const JsonNode& node : object.expect(JsonKind::object).children) {
            require(node, check_limit({node.key}));
            const auto parsed = parse_limits(concat(node.key, ' ', node.expect(JsonKind::number).text));
            if (!parsed) node.reject("expected a whole number of 32 bits");
            limits.push_back(parsed->front());
        }
    }

    static void read_option(const JsonNode& node, DebugInfo& debug) {
        const DebugInfo switched = node.number != 0 ? DebugInfo::source : DebugInfo::none;
        debug = node.kind == JsonKind::boolean ? switched : json_as<DebugInfo>(node);
    }

    void read_option(const JsonNode& list, std::vector<std::string>& paths) const {
        for (const JsonNode& node : list.expect(JsonKind::list).children) paths.push_back(path_from(node));
    }

    Settings settings_from(const ObjectReader& object) {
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
        defines_.read(object, settings);
        return settings;
    }

    Rule rule_from(const ObjectReader& object, const JsonNode& node) {
        Rule rule{.settings = settings_from(object), .place = node.offset};
        if (node.find("variants") != nullptr) rule.variants.emplace();
        for (const JsonNode& entry : object.entries("variants")) {
            require(entry, check_plain_name(entry.key));
            rule.variants->push_back({entry.key, settings_from(ObjectReader(entry, ManifestPart::variant))});
        }
        return rule;
    }

    [[nodiscard]] Rule matching_rule(const JsonNode& node) {
        const ObjectReader object(node, ManifestPart::rule);
        const JsonNode* match = object.find("match");
        Rule rule = rule_from(object, node);
        if (match == nullptr) node.reject("a rule needs a \"match\" pattern");
        rule.match = glob_of(*match);
        return rule;
    }

    std::string folder_;
    DefinesReader defines_;
};

}  // namespace

Diagnostic Manifest::error_at(ManifestPlace place, std::string_view message) const {
    return JsonDocument::parse(bytes, path)->error_at(place, message);
}

Result<Manifest> parse_manifest(std::string_view bytes, const std::string& path) {
    const auto document = JsonDocument::parse(bytes, path);
    if (!document) return document.error();
    try {
        auto manifest = document->interpret([&](const JsonNode& root) { return ManifestReader(path).read(root); });
        if (manifest) {
            manifest->bytes = bytes;
            manifest->path = path;
            manifest->digest = digest_of(manifest->digest, digest_of_bytes(bytes));
        }
        return manifest;
    } catch (const Diagnostic& in_a_list_file) {
        return in_a_list_file;
    }
}

Result<Manifest> load_manifest(const std::string& path) {
    const auto contents = read_file(path, max_manifest_bytes);
    if (!contents) return contents.error();
    return parse_manifest(contents->bytes, path);
}

}  // namespace shaderc_cook
