// What programs and generated C++ are made from: the stages' reflection and bytes. Those that this cook made are passed
// on in memory, and only those that it skipped are loaded.
#pragma once

#include <map>
#include <mutex>

#include "outputs/file_table.hpp"
#include "outputs/output_kinds.hpp"

namespace shaderc_cook {

class StageContents {
public:
    struct Needs {
        bool reflection = false;
        bool bytes = false;
    };

    StageContents(FileTable& files, Needs needs) : files_(files), needs_(needs) {}

    /// Keeps what is needed, and equal things once. Several threads may call it.
    void keep(const Product& product, std::span<const std::string> files, const std::string& packed_sidecar);

    /// Permutations mostly share their interfaces, so the result's `spirv_hash` may be another stage's.
    Result<const Sidecar*> sidecar_of(const Product& product);

    /// Empty if the stage has no sidecar. A module that the stage does not write is its source. Fails if someone has
    /// changed a skipped stage's file during the cook.
    Result<std::string> bytes_of(const Product& product, OutputKind kind);

private:
    Result<std::string> bytes_of(const ProductOutput& file);

    FileTable& files_;
    const Needs needs_;
    std::mutex keeping_;
    std::map<std::pair<std::uint64_t, std::uint64_t>, Sidecar> sidecars_;   ///< By stable hash and usage hash.
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::string> bytes_;  ///< By digest.
};

}  // namespace shaderc_cook
