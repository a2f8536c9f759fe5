// Loading and checking `x.spv.reflection.json`.
//
//     const auto stage = shaderc_cook::load_stage("spv/lit.frag.spv");
//     if (!stage) return log(to_string(stage.error().diagnostic));
//     create_shader_module(stage->code, stage->sidecar.reflection);
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shaderc_cook/reflection.hpp"
#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

/// Added to a module's file name, this gives its sidecar's.
inline constexpr std::string_view sidecar_suffix = ".reflection.json";

struct UsedResource {
    std::string name{};
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
};

inline auto order_key(const UsedResource& used) { return std::tie(used.set, used.binding, used.name); }

template <>
inline constexpr auto fields<UsedResource> = field_list(
    field("name", &UsedResource::name), field("set", &UsedResource::set), field("binding", &UsedResource::binding));

/// An input or output block or struct, by the locations of its members.
struct LocationGroup {
    std::vector<std::uint32_t> locations{};
};

template <>
inline constexpr auto fields<LocationGroup> = field_list(unordered("locations", &LocationGroup::locations));

/// One side of a stage, inputs or outputs, beyond what `Variable` says. Names are SPIR-V's.
struct StageEdge {
    std::vector<std::string> built_ins{};  ///< Those of "PrimitiveId" and "DrawIndex" that the code uses.
    std::vector<std::string>
        per_vertex{};  ///< The members of `gl_PerVertex`, between two stages before the fragment stage.
    std::vector<LocationGroup> blocks{};
};

template <>
inline constexpr auto fields<StageEdge> =
    field_list(unordered("builtIns", &StageEdge::built_ins).sparse(),
               field("perVertex", &StageEdge::per_vertex).sparse(), unordered("blocks", &StageEdge::blocks).sparse());

/// What only linking needs to know. Format 1 did not record it.
struct Linkage {
    std::vector<std::string> modes{};  ///< Execution modes that other stages must suit, such as "OutputVertices 3".
    StageEdge inputs{};
    StageEdge outputs{};
};

template <>
inline constexpr auto fields<Linkage> =
    field_list(unordered("modes", &Linkage::modes).sparse(), field("inputs", &Linkage::inputs).sparse(),
               field("outputs", &Linkage::outputs).sparse());

/// Facts that follow the function bodies and the options, and so stay outside `stableHash`.
struct Usage {
    std::uint64_t hash = 0;  ///< `stable_hash(usage)`
    std::string spirv_version{};
    std::vector<std::string> capabilities{};
    std::vector<std::string> extensions{};
    std::vector<UsedResource> resources{};
    Linkage linkage{};
};

template <>
inline constexpr auto fields<Usage> =
    field_list(field("hash", &Usage::hash).unhashed(), field("spirvVersion", &Usage::spirv_version),
               unordered("capabilities", &Usage::capabilities), unordered("extensions", &Usage::extensions),
               unordered("resources", &Usage::resources), field("linkage", &Usage::linkage).added());

struct Sidecar {
    std::uint64_t stable_hash = 0;  ///< `stable_hash(reflection)`
    std::uint64_t spirv_hash = 0;   ///< FNV-1a of the module's bytes
    Reflection reflection{};
    Usage usage{};
};

template <>
inline constexpr auto fields<Sidecar> =
    field_list(field("stableHash", &Sidecar::stable_hash), field("spirvHash", &Sidecar::spirv_hash),
               embedded(&Sidecar::reflection), field("usage", &Sidecar::usage));

/// Normalizes the lists and computes all three hashes.
Sidecar make_sidecar(Reflection reflection, Usage usage, std::span<const std::byte> module);

std::string to_json(const Sidecar& sidecar);

/// Reads a sidecar and recomputes its hashes. `file` only labels errors.
Loaded<Sidecar> parse_sidecar(std::string_view json, std::string_view file = {});
Loaded<Sidecar> load_sidecar(const std::filesystem::path& path);

/// As above, and checks that the sidecar was written for exactly these bytes.
Loaded<Sidecar> parse_sidecar(std::string_view json, std::span<const std::byte> module, std::string_view file = {});

struct CookedStage {
    std::vector<std::uint32_t> code{};
    Sidecar sidecar{};
};

/// Loads a module with its sidecar, by default the one beside it, and checks each against the other.
Loaded<CookedStage> load_stage(const std::filesystem::path& module, const std::filesystem::path& sidecar = {});

}  // namespace shaderc_cook
