// What programs and generated C++ are made from: the stages' reflection and modules. Those that this cook made are
// passed on in memory, and only those that it skipped are loaded.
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
        bool modules = false;
    };

    StageContents(FileTable& files, Needs needs) : files_(files), needs_(needs) {}

    /// Keeps what is needed, and equal things once. Several threads may call it.
    void keep(const Product& product, const CompiledStage& stage);

    /// Permutations mostly share their interfaces, so the result's `spirv_hash` may be another stage's.
    Result<const Sidecar*> sidecar_of(const Product& product);

    /// Equal modules have one address. These two fail if someone has changed a skipped stage's file during the cook.
    Result<const std::string*> module_of(const Product& product);

    /// A file that must still hold what the cook saw or wrote.
    Result<std::string> bytes_of(const ProductOutput& file);

private:
    /// A module that the stage does not write is its source.
    ProductOutput module_file_of(const Product& product);

    FileTable& files_;
    const Needs needs_;
    std::mutex keeping_;
    std::map<std::pair<std::uint64_t, std::uint64_t>, Sidecar> sidecars_;  ///< By stable hash and usage hash.
    ByDigest<std::string> modules_;
};

}  // namespace shaderc_cook
