// The one place that decides whether a file may be written.
#pragma once

#include <string>
#include <vector>

#include "outputs/output_kinds.hpp"
#include "platform/files.hpp"

namespace shaderc_cook {

struct Destination {
    std::string path{};
    OutputKind kind = OutputKind::module;

    /// The option or manifest key that chose the name, such as "--header". Empty where it follows from a source's.
    std::string_view named_by{};
};

/// The files that a command reads.
struct InputFiles {
    std::vector<FileId> ids{};
    bool is_complete = true;  ///< False while stages that may include more are still being compiled.
};

/// The file to write, with links followed. It is never an input, and never has the name of a source or of another
/// kind of output. If it exists, it is empty or recognisably of this kind, or else only its source could have led to
/// its name: a damaged `lit.frag.spv` is repaired.
Result<std::string> writable_path(const Destination& destination, const InputFiles& inputs);

/// The same, for a caller that has just looked at the path.
Result<std::string> writable_path(const Destination& destination, const InputFiles& inputs, const Look& look);

/// Writes a file that stands alone, if `writable_path` allows it and its bytes differ.
Result<void> write_guarded(const Destination& destination, const InputFiles& inputs, std::string_view bytes);

}  // namespace shaderc_cook
