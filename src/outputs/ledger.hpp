// The state of one output folder during one cook: what is fresh, what gets written, and what is left over.
// Every kind of output goes through here, so each is skipped, written, checked and removed by the same rules.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "cook/outcome.hpp"
#include "outputs/file_table.hpp"
#include "outputs/planned_paths.hpp"

namespace shaderc_cook {

/// Files to be made together.
struct Target {
    std::vector<Destination> files{};
    Owner owner = no_owner;
    std::string recipe{};
};

struct Published {
    const Product* product = nullptr;
    std::vector<std::optional<std::string>> replaced{};  ///< For each path: its old bytes, if it had other bytes.
    std::vector<bool> is_changed{};
};

/// Until `remove_orphans`, several threads may use it at once, each for its own targets.
class Ledger {
public:
    /// With `is_dry`, nothing is written: what would change becomes a finding.
    Ledger(const Plan& plan, bool is_dry);

    FileTable& files() { return files_; }

    /// What an earlier cook made at this path, if anything.
    [[nodiscard]] const Product* previous(const std::string& first_path) const;

    /// Why the target has to be made again. Empty if its recipe and inputs are the same and its outputs intact.
    std::string why_stale(const Target& target, const Product* previous);

    /// Keeps a fresh product, and adds the target's owner to it.
    const Product* keep(const Target& target, const Product& previous);

    /// Writes the files whose bytes differ. `product` brings its inputs and hashes.
    Result<Published> publish(const Target& target, std::span<const std::string_view> contents, Product product,
                              const InputFiles& inputs);

    /// The bytes of a product's output, as published. Fails if someone has changed them since.
    Result<std::string> read_output(const Product& product, std::size_t index);

    /// Removes what this plan's owners made earlier, do not make now, and nobody changed since. A dry run asks no
    /// record, and finds every stray instead.
    /// `result` must have its stages and programs.
    void remove_orphans(bool is_output_shared, CookResult& result);

    /// Merges with what other cooks have saved in the meantime. An error concerns only the cache.
    MaybeError save();

    std::vector<Finding> take_findings() { return std::move(findings_); }
    [[nodiscard]] bool has_changed_files() const { return has_changed_files_; }
    [[nodiscard]] bool follows_killed_cook() const { return !record_.claims.empty(); }

private:
    [[nodiscard]] bool is_ours(Owner owner) const;
    void sweep_after_killed_cooks();
    const Product* commit(Product product, const Product* previous, Owner owner);
    MaybeError write(const Target& target, std::span<const std::string_view> contents, const Product& product,
                     const std::vector<bool>& is_changed, const InputFiles& inputs);
    bool disown(const Product& product, const std::set<Owner>& predecessors);
    std::vector<ProductOutput> release_unplanned(const CookResult& result);
    [[nodiscard]] std::set<std::string> outdated_sidecars() const;
    void find_orphans(bool is_output_shared, CookResult& result);
    void warn_of_strays(CookResult& result);
    void remove_empty_folders(const std::set<std::string>& folders) const;
    Record merged_record(std::vector<Claim> claims);

    const Plan& plan_;
    const bool is_dry_;
    PlannedPaths planned_;
    RecordStore store_;
    Record record_;  ///< As loaded, less its files, which the table has.
    FileTable files_;
    std::unordered_map<std::string_view, const Product*> previous_by_path_;
    std::vector<std::uint8_t> is_kept_;  ///< For each of the record's products.

    std::mutex mutex_;  ///< Guards the rest.
    std::deque<Product> updated_;
    std::unordered_set<FileNumber> forgotten_;
    std::map<FileNumber, std::string> unwritten_;  ///< What a dry run would have written, for later steps to read.
    std::vector<Finding> findings_;
    bool has_changed_files_ = false;
};

}  // namespace shaderc_cook
