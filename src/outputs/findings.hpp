// Telling the user of --check what is wrong with an output. It goes by the files alone, as a fresh clone must.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "outputs/output_kinds.hpp"

namespace shaderc_cook {

enum class FindingKind : std::uint8_t { missing, stale, edited, orphaned };

template <>
inline constexpr auto enum_names<FindingKind> = name_list("missing", "stale", "edited", "orphaned");

/// An output that a cook would add, change or remove.
struct Finding {
    std::string file{};
    FindingKind kind = FindingKind::missing;
    std::vector<std::string> details{};
};

template <>
inline constexpr auto fields<Finding> =
    field_list(field("file", &Finding::file), field("kind", &Finding::kind), field("details", &Finding::details));

struct ComparedFile {
    std::string path{};
    OutputKind kind = OutputKind::module;
    std::optional<std::string> found{};
    std::string_view expected{};

    [[nodiscard]] bool differs() const { return found != expected; }
};

/// Null if there is none.
const ComparedFile* file_of_kind(std::span<const ComparedFile> files, OutputKind kind);

/// `files` were made together. Returns a finding for each that differs.
std::vector<Finding> findings_for(std::span<const ComparedFile> files);

/// For the table of output kinds.
Finding explain_module(const ComparedFile& file, std::span<const ComparedFile> made_with);
Finding explain_sidecar(const ComparedFile& file, std::span<const ComparedFile> made_with);
Finding explain_program(const ComparedFile& file, std::span<const ComparedFile> made_with);

}  // namespace shaderc_cook
