#include "parsers.hpp"

#include "cache/packing.hpp"
#include "compiler/glsl/info_log.hpp"
#include "compiler/glsl/shield.hpp"
#include "compiler/source.hpp"
#include "outputs/record.hpp"
#include "plan/manifest.hpp"
#include "plan/naming.hpp"
#include "runtime/document.hpp"
#include "runtime/text.hpp"
#include "runtime/value_type.hpp"
#include "shaderc_cook/diff.hpp"
#include "shaderc_cook/lookup.hpp"
#include "shaderc_cook/sidecar.hpp"
#include "workers/protocol.hpp"

namespace shaderc_cook::test {
namespace {

void require(bool condition, const char* property) {
    if (!condition) throw std::logic_error(property);
}

/// Skips the hash check, which no mutated input would pass, to reach what lies behind it.
void exercise_sidecar(std::string_view bytes) {
    const auto unchecked = parse_document<Sidecar>(bytes, "");
    if (!unchecked) return;
    const Sidecar sidecar = make_sidecar(unchecked->reflection, unchecked->usage, {});
    const auto again = parse_sidecar(to_json(sidecar));
    require(again && *again == sidecar, "a sidecar survives JSON");
    const Reflection& stage = sidecar.reflection;
    for (const Resource& resource : stage.resources) {
        if (!resource.buffer) continue;
        for (const Member& member : resource.buffer->members)
            find_member(*resource.buffer, member.name + "[1][1].color");
    }
    Reflection vertex = stage;
    vertex.stage = Stage::vertex;
    require(diff(stage, vertex).changes.size() == (stage.stage == Stage::vertex ? 0 : 1),
            "diff finds exactly what differs");
    const auto program = link(std::array{LinkInput{&vertex, "a"}, LinkInput{&stage, "b"}});
    if (program) require(static_cast<bool>(parse_program(to_json(*program))), "a program survives JSON");
}

void exercise_manifest(std::string_view bytes) {
    const auto manifest = parse_manifest(bytes, "/project/shaderc-cook.json");
    if (!manifest) return;
    Family family;
    for (const Rule& rule : manifest->rules) {
        if (rule.match && !rule.match->glob.matches("forward/lit.frag")) continue;
        family.apply(rule.settings);
        const auto name = module_name("lit.frag", family, 0);
        require(!name || (name->ends_with(".spv") && name->find("/../") == std::string::npos),
                "a module stays in the output folder");
    }
}

template <class T>
void exercise_packed(std::string_view bytes) {
    if (const auto value = unpack<T>(bytes)) require(pack(*value) == bytes, "what unpacks packs to the same bytes");
}

void exercise_text(std::string_view bytes) {
    require(unshield(shield_name(bytes)) == bytes && unshield(shield_text(std::string(bytes))) == bytes,
            "shielding can be undone");
    if (const auto text = decode_text(bytes)) require(text->find('\r') == std::string::npos, "lines end in LF");
    version_of(bytes);
    parse_info_log(bytes, Diagnostic{});
    parse_value_type(bytes.substr(0, 12));
    if (const auto glob = Glob::parse(bytes.substr(0, 64))) static_cast<void>(glob->matches("a/b/c.vert"));
}

}  // namespace

void exercise_parsers(std::string_view bytes) {
    static_cast<void>(parse_sidecar(bytes));
    static_cast<void>(parse_program(bytes));
    static_cast<void>(parse_permutations(bytes));
    exercise_sidecar(bytes);
    exercise_manifest(bytes);
    exercise_text(bytes);
    exercise_packed<Record>(bytes);
    exercise_packed<CompileReply>(bytes);
    exercise_packed<Sidecar>(bytes);
    try {
        Words module = words_of(bytes);
        unshield(module);
    } catch (const ModuleError&) {  // The way to refuse a module.
    }
}

}  // namespace shaderc_cook::test
