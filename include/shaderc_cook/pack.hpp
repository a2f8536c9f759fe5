// One file that holds everything a cook made. docs/pack-format.md specifies it.
//
//     const auto pack = shaderc_cook::Pack::open("game.pack");
//     if (!pack) return log(to_string(pack.error().diagnostic));
//     const auto lit = pack->program("lit", {{"SHADOWS", "1"}, {"FOG", "1"}});
//     if (!lit) return log(to_string(lit.error().diagnostic));
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "shaderc_cook/permutations.hpp"
#include "shaderc_cook/program.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

struct StoredStage {
    std::string file{};                     ///< The module's path from the output folder.
    std::span<const std::uint32_t> code{};  ///< From a pack, it lies in the pack's own bytes.
    std::optional<Sidecar> sidecar{};       ///< Absent only for a stage that was cooked without reflection.
    std::shared_ptr<const void>
        storage{};  ///< Keeps `code` alive, unless that is in the memory of `Pack::from_memory`.
};

struct StoredProgram {
    std::string file{};  ///< The program file's path from the output folder.
    Program program{};
    std::vector<StoredStage> stages{};  ///< In the order of `program.modules`. Each has its sidecar.
};

/// What a pack knows one of its stages or programs by.
struct PackedName {
    std::string name{};
    Permutation permutation{};    ///< Its `file` counts from the output folder.
    std::string sidecar_infix{};  ///< For a later entry point of a foreign module: ".ENTRY", as in its sidecar's name.
};

struct PackContents {
    std::vector<PackedName> stages{};
    std::vector<PackedName> programs{};
};

class PackReader;

/// Copies are cheap, and any number of threads may use one at once.
///
/// Opening reads only the header, and each lookup reads and checks only what it needs. Whatever the bytes are, and
/// whatever happens to the file meanwhile, the worst outcome is an error.
class Pack {
public:
    /// The file stays open until the last copy of the result is gone.
    static Loaded<Pack> open(const std::filesystem::path& path);

    /// `bytes` must start on a multiple of 4, and outlive all use of the pack and of its modules. They may go on past
    /// the pack's end.
    static Loaded<Pack> from_memory(std::span<const std::byte> bytes);

    /// `name` is a source's, such as "forward/lit.frag", with exactly the defines that its permutation has, in any
    /// order. Or it is a module's file, such as "forward/lit.frag.FOG-1.spv".
    [[nodiscard]] Loaded<StoredStage> stage(std::string_view name, std::vector<Define> defines = {},
                                            std::string_view variant = {}) const;

    /// The same without the module, which is then not read.
    [[nodiscard]] Loaded<Sidecar> sidecar(std::string_view name, std::vector<Define> defines = {},
                                          std::string_view variant = {}) const;

    /// `name` is the program's in the manifest, or its file.
    [[nodiscard]] Loaded<StoredProgram> program(std::string_view name, std::vector<Define> defines = {},
                                                std::string_view variant = {}) const;

    /// All that the permutation indexes would say, and the stages and programs that have no permutations too.
    [[nodiscard]] Loaded<PackContents> contents() const;

    /// Reads every byte, and recomputes every hash.
    [[nodiscard]] Loaded<void> verify() const;

    /// Equal for two packs with the same bytes.
    [[nodiscard]] std::uint64_t hash() const;

private:
    explicit Pack(std::shared_ptr<const PackReader> reader) : reader_(std::move(reader)) {}

    std::shared_ptr<const PackReader> reader_;
};

}  // namespace shaderc_cook
