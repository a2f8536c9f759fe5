#include "cook/told_outputs.hpp"

#include <set>

#include "platform/files.hpp"

namespace shaderc_cook {

CookResult ToldOutputs::since_last(CookResult result) {
    if (result.is_refused) return result;
    const bool is_first = cooks_++ == 0;
    for (auto* outcomes : {&result.stages, &result.programs}) {
        for (Outcome& outcome : *outcomes) {
            Told& told = outputs_[outcome.output];
            told.seen_in = cooks_;
            if (outcome.status == Status::failed) {
                outcome.code_changed = false;  // What its other stages did is told once it is mended.
                continue;
            }
            const StageHashes before =
                std::exchange(told.hashes, {outcome.stable_hash, outcome.layout_hash, 0, outcome.spirv_hash});
            if (is_first) continue;
            outcome.code_changed = before.spirv != outcome.spirv_hash;
            outcome.interface_changed = before.stable != outcome.stable_hash;
            outcome.layout_changed = before.layout != outcome.layout_hash;
        }
    }
    std::set<std::string> removed(result.removed.begin(), result.removed.end());
    std::erase_if(outputs_, [&](const auto& entry) {
        const bool is_gone = entry.second.seen_in != cooks_ && stamp_of(entry.first).kind == FileKind::missing;
        if (is_gone && entry.second.hashes != StageHashes{}) removed.insert(entry.first);
        return is_gone;
    });
    result.removed.assign(removed.begin(), removed.end());
    return result;
}

}  // namespace shaderc_cook
