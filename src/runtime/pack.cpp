#include "shaderc_cook/pack.hpp"

#include <set>

#include "runtime/document.hpp"
#include "runtime/pack_reader.hpp"

namespace shaderc_cook {
namespace {

Loaded<PackEntry> find_entry(const PackReader& reader, PackTable by_key, std::string_view name,
                             std::vector<Define> defines, std::string_view variant) {
    const bool may_be_file = defines.empty() && variant.empty();
    const std::string key = permutation_key(name, variant, std::move(defines));
    auto found = reader.lower_bound(by_key, key);
    if (found && *found && (*found)->key == key) return std::move(**found);
    if (found && may_be_file)
        found = reader.lower_bound(static_cast<PackTable>(static_cast<unsigned>(by_key) + 1), name);
    if (found && may_be_file && *found && (*found)->file == name) return std::move(**found);

    const std::string first_line = concat(name, '\n');
    if (found) found = reader.lower_bound(by_key, first_line);
    if (!found) return found.error();
    const bool has_others = *found && (*found)->key.starts_with(first_line);
    return reader.error(LoadFault::not_found,
                        concat("there is no ", by_key == PackTable::stages_by_key ? "stage " : "program ",
                               key_text(key), has_others ? "; one that exists is " + key_text((*found)->key) : ""));
}

template <class T>
Loaded<T> description_of(const PackReader& reader, const PackEntry& entry) {
    const auto bytes = reader.piece(entry.description);
    if (!bytes) return bytes.error();
    Loaded<T> description = T{};
    if (BinaryReader binary(*bytes); !binary.read(*description) || !binary.is_at_end())
        return reader.damage("a sidecar or program is malformed");
    if constexpr (std::same_as<T, Sidecar>) description->spirv_hash = entry.module.hash;
    return description;
}

Loaded<StoredStage> stage_of_entry(const PackReader& reader, const PackEntry& entry) {
    const auto module = reader.piece(entry.module);
    if (!module) return module.error();
    StoredStage stage{std::string(entry.file),
                      {reinterpret_cast<const std::uint32_t*>(module->data()), module->size() / 4},
                      {},
                      reader.storage()};
    if (entry.description.size == 0) return stage;
    auto sidecar = description_of<Sidecar>(reader, entry);
    if (!sidecar) return sidecar.error();
    stage.sidecar = std::move(*sidecar);
    return stage;
}

Loaded<StoredProgram> program_of_entry(const PackReader& reader, const PackEntry& entry) {
    auto program = description_of<Program>(reader, entry);
    if (!program) return program.error();
    if (program->modules.size() != entry.stages.size()) return reader.damage("a program has lost count of its stages");
    StoredProgram stored{std::string(entry.file), std::move(*program)};
    for (ProgramModule& module : stored.program.modules) {
        const auto own = reader.entry(PackTable::stages_by_key, entry.stages[stored.stages.size()]);
        auto stage = own ? stage_of_entry(reader, *own) : own.error();
        if (!stage) return stage.error();
        if (!stage->sidecar || stage->sidecar->stable_hash != module.stable_hash)
            return reader.damage("a program was linked from other stages");
        module.file = module_as_seen_by(entry.file, stage->file);
        stored.stages.push_back(std::move(*stage));
    }
    return stored;
}

/// Stops at the first error.
template <class Visitor>
Loaded<void> for_each_entry(const PackReader& reader, PackTable table, Visitor visit) {
    for (std::uint32_t position = 0; position < reader.size_of(table); ++position) {
        const auto entry = reader.entry(table, position);
        if (auto done = entry ? visit(*entry) : entry.error(); !done) return done;
    }
    return {};
}

/// Checksums only show that the bytes are as they were written. This shows that they mean what they claim.
class Verifier {
public:
    explicit Verifier(const PackReader& reader) : reader_(reader) {}

    Loaded<void> check(PackTable table) {
        std::string_view last;
        return for_each_entry(reader_, table, [&](const PackEntry& entry) -> Loaded<void> {
            const std::string_view text = is_by_key(table) ? entry.key : entry.file;
            if (text < std::exchange(last, text)) return reader_.damage("a table is out of order");
            if (!is_by_key(table)) return {};
            return table == PackTable::stages_by_key ? check_stage(entry) : check_program(entry);
        });
    }

private:
    bool is_new(const PackPiece& piece) { return piece.size != 0 && seen_.insert(to_binary(piece)).second; }

    Loaded<void> check_stage(const PackEntry& entry) {
        if (const auto module = is_new(entry.module) ? reader_.piece(entry.module) : std::string_view(); !module)
            return module.error();
        if (!is_new(entry.description)) return {};
        const auto sidecar = description_of<Sidecar>(reader_, entry);
        if (!sidecar) return sidecar.error();
        if (!parse_sidecar(to_json(*sidecar)))
            return reader_.damage(concat("the sidecar of ", entry.file, " does not match its hashes"));
        return {};
    }

    Loaded<void> check_program(const PackEntry& entry) {
        const auto stored = program_of_entry(reader_, entry);
        if (!stored) return stored.error();
        if (is_new(entry.description) && !parse_program(to_json(stored->program)))
            return reader_.damage(concat(entry.file, " does not match its hashes"));
        return {};
    }

    const PackReader& reader_;
    std::set<std::string> seen_;
};

}  // namespace

Loaded<Pack> Pack::open(const std::filesystem::path& path) {
    auto file = PagedFile::open(path);
    if (!file) return LoadError{LoadFault::unreadable, {path_text(path), 0, file.error().message}};
    const std::string_view bytes = (*file)->bytes();
    auto reader = PackReader::open(bytes, std::move(*file), path_text(path));
    if (!reader) return reader.error();
    return Pack(std::move(*reader));
}

Loaded<Pack> Pack::from_memory(std::span<const std::byte> bytes) {
    if (reinterpret_cast<std::uintptr_t>(bytes.data()) % 4 != 0)
        return LoadError{LoadFault::unreadable, {.message = "a pack in memory must start on a multiple of 4 bytes"}};
    auto reader = PackReader::open({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, nullptr, {});
    if (!reader) return reader.error();
    return Pack(std::move(*reader));
}

Loaded<StoredStage> Pack::stage(std::string_view name, std::vector<Define> defines, std::string_view variant) const {
    const auto entry = find_entry(*reader_, PackTable::stages_by_key, name, std::move(defines), variant);
    return entry ? stage_of_entry(*reader_, *entry) : entry.error();
}

Loaded<Sidecar> Pack::sidecar(std::string_view name, std::vector<Define> defines, std::string_view variant) const {
    const auto entry = find_entry(*reader_, PackTable::stages_by_key, name, std::move(defines), variant);
    if (!entry) return entry.error();
    if (entry->description.size == 0)
        return reader_->error(LoadFault::not_found, concat(entry->file, " was cooked without reflection"));
    return description_of<Sidecar>(*reader_, *entry);
}

Loaded<StoredProgram> Pack::program(std::string_view name, std::vector<Define> defines,
                                    std::string_view variant) const {
    const auto entry = find_entry(*reader_, PackTable::programs_by_key, name, std::move(defines), variant);
    return entry ? program_of_entry(*reader_, *entry) : entry.error();
}

Loaded<PackContents> Pack::contents() const {
    PackContents contents;
    for (const PackTable table : {PackTable::stages_by_key, PackTable::programs_by_key}) {
        std::vector<PackedName>& names = table == PackTable::stages_by_key ? contents.stages : contents.programs;
        const auto listed = for_each_entry(*reader_, table, [&](const PackEntry& entry) {
            PackedName& name = names.emplace_back(name_in_key(entry.key));
            name.permutation.file = entry.file;
            name.sidecar_infix = entry.infix;
            return Loaded<void>{};
        });
        if (!listed) return listed.error();
    }
    return contents;
}

Loaded<void> Pack::verify() const {
    Loaded<void> checked = reader_->check_body();
    Verifier verifier(*reader_);
    for (unsigned table = 0; checked && table < 4; ++table) checked = verifier.check(static_cast<PackTable>(table));
    return checked;
}

std::uint64_t Pack::hash() const { return reader_->header().header_hash; }

}  // namespace shaderc_cook
