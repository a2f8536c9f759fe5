// All that a cook made, in memory and in the order of a pack. Packs and embedded modules are both written from it.
#pragma once

#include <numeric>

#include "runtime/pack_format.hpp"

namespace shaderc_cook {

/// Its pointers are to whoever fills it in. Equal things should have equal pointers, which saves time.
struct CatalogStage {
    std::string key{};  ///< From `permutation_key`.
    std::string file{};
    std::string infix{};
    const std::string* module = nullptr;
    std::uint64_t spirv_hash = 0;
    const Sidecar* sidecar = nullptr;  ///< Null without reflection. Its own `spirv_hash` is ignored.
};

struct CatalogProgram {
    std::string key{};
    std::string file{};
    const Program* program = nullptr;     ///< Its modules' files are ignored.
    std::vector<std::uint32_t> stages{};  ///< For each module, a position among the catalog's stages.
};

struct Catalog {
    std::vector<CatalogStage> stages{};
    std::vector<CatalogProgram> programs{};
};

/// By key.
Catalog sorted(Catalog catalog);

/// The positions of stages or programs, in the order of their files.
template <class Entry>
std::vector<std::uint32_t> order_by_file(const std::vector<Entry>& entries) {
    std::vector<std::uint32_t> order(entries.size());
    std::iota(order.begin(), order.end(), 0U);
    const auto rank = [&](std::uint32_t i) {
        if constexpr (requires { entries[i].infix; }) {
            return std::tie(entries[i].file, entries[i].infix);
        } else {
            return std::tie(entries[i].file);
        }
    };
    std::sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return rank(a) < rank(b); });
    return order;
}

struct PackImage {
    std::string bytes{};
    std::vector<std::uint32_t> module_words{};  ///< For each stage, the word at which its module starts.
};

/// For a sorted catalog. The error, for one that is too large, has only a message.
Result<PackImage> write_pack(const Catalog& catalog);

}  // namespace shaderc_cook
