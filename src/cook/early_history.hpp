// Loading the record, and looking at its files, while the plan is still being made. Between them, those are all that
// a cook with nothing to do consists of.
#pragma once

#include <atomic>
#include <optional>

#include "outputs/history.hpp"
#include "platform/machine.hpp"

namespace shaderc_cook {

class EarlyHistory {
public:
    EarlyHistory(RecordStore store, bool trusts_stamps, bool may_use_thread);
    EarlyHistory(const EarlyHistory&) = delete;
    EarlyHistory& operator=(const EarlyHistory&) = delete;
    ~EarlyHistory() { is_wanted_ = true; }

    History& get();

private:
    void load();

    const RecordStore store_;
    const bool trusts_stamps_;
    std::optional<History> history_;
    std::atomic<bool> is_wanted_ = false;
    std::optional<Helper> helper_;  ///< Last, so that it ends before the rest goes.
};

}  // namespace shaderc_cook
