// The tool's answer to the compiler's requests for files.
#pragma once

#include <unordered_map>

#include "cache/digest.hpp"
#include "compiler/source.hpp"

namespace shaderc_cook {

struct DiskSource {
    FileKind kind = FileKind::missing;
    FileState state{};  ///< Of the very bytes in `source`.
    std::shared_ptr<const Source> source{};

    /// A header that is not there is looked for elsewhere, but a stage that is not there is an error.
    [[nodiscard]] std::shared_ptr<const Source> as_stage() const;
};

/// Reads each file once, for as long as the files are taken not to change.
class DiskSources {
public:
    DiskSource load(const std::string& path);
    [[nodiscard]] bool has_read(const std::string& path) const { return sources_.contains(path); }

    /// As `SourceReader::why_missing`.
    std::string why_missing(const std::vector<std::string>& tried);

private:
    /// The existing path that differs from this one in letter case at most.
    std::optional<std::string> in_any_case(const std::string& path);

    /// For each folder that was listed, its names by their lower-case form.
    std::unordered_map<std::string, std::unordered_map<std::string, std::string>> listings_;
    std::unordered_map<std::string, DiskSource> sources_;
    std::size_t bytes_held_ = 0;
};

}  // namespace shaderc_cook
