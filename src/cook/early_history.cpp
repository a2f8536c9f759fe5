#include "cook/early_history.hpp"

namespace shaderc_cook {

EarlyHistory::EarlyHistory(RecordStore store, bool trusts_stamps, bool may_use_thread)
    : store_(std::move(store)), trusts_stamps_(trusts_stamps) {
    if (may_use_thread) helper_.emplace([this] { load(); });
}

void EarlyHistory::load() { history_.emplace(store_, trusts_stamps_).files().look_ahead(is_wanted_); }

History& EarlyHistory::get() {
    is_wanted_ = true;
    if (helper_) helper_->finish();
    if (!history_) load();
    return *history_;
}

}  // namespace shaderc_cook
