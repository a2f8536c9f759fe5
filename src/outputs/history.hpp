// An output folder's record while a cook runs: what earlier cooks made, and what this one keeps, adds and forgets.
#pragma once

#include <deque>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "outputs/file_table.hpp"
#include "outputs/planned_paths.hpp"

namespace shaderc_cook {

class History {
public:
    /// Unless `trusts_stamps`, every file that is asked about is read.
    History(RecordStore store, bool trusts_stamps);

    FileTable& files() { return files_; }
    [[nodiscard]] const RecordStore& store() const { return store_; }

    /// As they were loaded.
    [[nodiscard]] const std::vector<Product>& earlier_products() const { return record_.products; }
    [[nodiscard]] const std::vector<PendingWrite>& unfinished_writes() const { return record_.pending_writes; }

    /// What an earlier cook made at this path, if anything.
    [[nodiscard]] const Product* previous(const std::string& first_path) const;

    /// Several threads may call these two at once, each for its own products. Both add `owner`.
    const Product* keep(const Product& previous, Owner owner);
    const Product* add(Product product, Owner owner);

    /// Replaces an earlier product, owners and all.
    void amend(Product product) { updated_.push_back(std::move(product)); }
    void forget(FileNumber output) { forgotten_.insert(output); }

    [[nodiscard]] const std::deque<Product>& new_products() const { return updated_; }
    [[nodiscard]] bool has_kept_everything() const;

    /// Merges with what other cooks have saved in the meantime. An error concerns only the cache.
    Result<void> save(const OutputPlan& plan);

private:
    /// What another cook has saved since we loaded, with our file numbers.
    std::optional<Record> rivals_record();
    std::vector<Product> merged_products(const OutputPlan& plan, const std::optional<Record>& rival);
    std::vector<PendingWrite> still_pending(std::vector<PendingWrite> writes);
    Record merged_record(const OutputPlan& plan, std::vector<PendingWrite> journal);

    RecordStore store_;
    Record record_;  ///< As loaded, less its files, which the table has.
    FileTable files_;
    std::unordered_map<std::string_view, const Product*> previous_by_path_;
    std::vector<std::uint8_t> is_kept_;  ///< For each of the record's products.
    std::mutex adding_;
    std::deque<Product> updated_;
    std::unordered_set<FileNumber> forgotten_;
};

}  // namespace shaderc_cook
