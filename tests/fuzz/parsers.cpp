#include "parsers.hpp"

#include "cache/remote_settings.hpp"
#include "cache/sealing.hpp"
#include "cache/shared_entry.hpp"
#include "compiler/compile.hpp"
#include "compiler/glsl/info_log.hpp"
#include "compiler/glsl/shield.hpp"
#include "compiler/source.hpp"
#include "outputs/record.hpp"
#include "plan/manifest.hpp"
#include "plan/naming.hpp"
#include "runtime/binary.hpp"
#include "runtime/document.hpp"
#include "runtime/pack_format.hpp"
#include "runtime/text.hpp"
#include "runtime/value_type.hpp"
#include "shaderc_cook/cpp_hash.hpp"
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
        if (family.permutation_count() > 1000) continue;
        Family selected = family;
        if (!selected.select_permutations() || selected.permutation_count() == 0) continue;
        const auto name = module_name("lit.frag", selected, 0);
        require(!name || (name->ends_with(".spv") && !name->contains("/../")), "a module stays in the output folder");
    }
}

template <class T>
void exercise_packed(std::string_view bytes) {
    if (const auto value = from_binary<T>(bytes))
        require(to_binary(from_binary<T>(to_binary(*value)).value()) == to_binary(*value),
                "the binary form can be read back");
}

/// Mends every checksum, which no mutated input would pass, to reach what lies behind them.
void mend_pack(std::span<char> pack) {
    PackHeader header;
    if (pack.size() < sizeof header) return;
    std::memcpy(&header, pack.data(), sizeof header);
    const std::string_view bytes(pack.data(), pack.size());
    const auto bytes_at = [&](const PackPiece& piece) {
        return bytes.substr(std::min(std::size_t{piece.word_offset} * 4, bytes.size()), piece.size);
    };
    const std::uint64_t rows = std::min<std::uint64_t>({2 * (std::uint64_t{header.stage_count} + header.program_count),
                                                        (pack.size() - sizeof header) / sizeof(PackPiece), 64});
    for (std::size_t row = 0; row < rows; ++row) {
        PackPiece place;
        char* stored = &pack[sizeof header + row * sizeof place];
        std::memcpy(&place, stored, sizeof place);
        if (auto entry = from_binary<PackEntry>(bytes_at(place))) {
            for (PackPiece* piece : {&entry->module, &entry->description})
                piece->hash = hash_of_bytes(bytes_at(*piece));
            to_binary(*entry).copy(&pack[std::size_t{place.word_offset} * 4], bytes_at(place).size());
        }
        place.hash = hash_of_bytes(bytes_at(place)) ^ row;
        std::memcpy(stored, &place, sizeof place);
    }
    header.size = pack.size();
    header.body_hash = hash_of_bytes(bytes.substr(sizeof header));
    header.header_hash = hash_of_header(header);
    std::memcpy(pack.data(), &header, sizeof header);
}

void exercise_pack(std::span<const char> bytes) {
    const auto pack = Pack::from_memory(std::as_bytes(bytes));
    if (!pack) return;
    const bool is_sound = static_cast<bool>(pack->verify());
    const auto contents = pack->contents();
    require(contents || !is_sound, "a pack that verifies can be listed");
    for (const PackedName& stage : contents ? contents->stages : std::vector<PackedName>{}) {
        if (const auto found = pack->stage(stage.name, stage.permutation.defines, stage.permutation.variant))
            hash_of_bytes(bytes_of({found->code.begin(), found->code.end()}));
    }
    for (const PackedName& program : contents ? contents->programs : std::vector<PackedName>{}) {
        if (const auto found = pack->program(program.permutation.file)) cpp_hash(*found);
    }
}

void exercise_text(std::string_view bytes) {
    require(unshield(shield_name(bytes)) == bytes && unshield(shield_text(std::string(bytes))) == bytes,
            "shielding can be undone");
    if (const auto text = decode_text(bytes)) require(!text->contains('\r'), "lines end in LF");
    version_of(bytes);
    parse_info_log(bytes, Diagnostic{});
    parse_value_type(bytes.substr(0, 12));
    if (const auto glob = Glob::parse(bytes.substr(0, 64))) static_cast<void>(glob->matches("a/b/c.vert"));
}

/// What comes from a remote cache, and what decides the key that it is asked for.
void exercise_sharing(std::string_view bytes) {
    static_cast<void>(unpack_shared_entry({}, seal(std::string(bytes), {}), {}));
    for (const char* start : {"", "http://"}) {
        if (const auto url = checked_remote_url(concat(start, bytes.substr(0, 24))); url && !url->empty())
            static_cast<void>(RemoteSettings{*url}.may_send_token());
    }
    const auto source = std::make_shared<Source>(Source{.exists = true, .text = std::string(bytes)});
    const SourceReader reader{
        [&](const std::string& path) { return path == "/a.comp" ? source : std::make_shared<Source>(); }, {}};
    require(!likely_probes({.source = "/a.comp"}, reader).empty(), "a stage is likely to read its source");
}

}  // namespace

void exercise_parsers(std::string_view bytes) {
    static_cast<void>(parse_sidecar(bytes));
    static_cast<void>(parse_program(bytes));
    static_cast<void>(parse_permutations(bytes));
    exercise_sidecar(bytes);
    exercise_manifest(bytes);
    exercise_text(bytes);
    exercise_sharing(bytes);
    std::vector<char> pack(bytes.begin(), bytes.end());
    exercise_pack(pack);
    mend_pack(pack);
    exercise_pack(pack);
    exercise_packed<Record>(bytes);
    exercise_packed<CompileReply>(bytes);
    exercise_packed<Sidecar>(bytes);
    try {
        Words module = words_of(bytes);
        unshield(module);
    } catch (const ModuleError&) {  // NOLINT(bugprone-empty-catch): the way to refuse a module
    }
}

}  // namespace shaderc_cook::test
