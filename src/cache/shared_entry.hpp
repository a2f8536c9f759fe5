// A compiled stage on its way to another machine, through a server or a file.
#pragma once

#include "cache/stage_cache.hpp"

namespace shaderc_cook {

inline constexpr std::uint64_t max_shared_entry_bytes = std::uint64_t{32} << 20;

struct SharedEntry {
    CompiledStage stage{};
    float seconds = 0;  ///< What compiling it took, by its maker's word.
};

/// Nothing if it is past the limits, so that a reader would refuse it.
std::optional<std::string> pack_shared_entry(const Digest& key, SharedEntry entry);

/// Takes any bytes. Nothing unless they were packed for this key, and hold a module, and a sidecar that verifies
/// against it if the request has reflection. The caller must still check the probes and contents.
std::optional<SharedEntry> unpack_shared_entry(const Digest& key, std::string_view bytes,
                                               const CompileOptions& options);

}  // namespace shaderc_cook
