#include "outputs/history.hpp"

#include <set>

#include "runtime/bindings.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

/// Gives a product's files the numbers that `renumber` returns.
template <class Renumber>
Product renumbered(Product product, Renumber renumber) {
    for (ProductInput& input : product.inputs) input.file = renumber(input.file);
    for (ProductOutput& output : product.outputs) output.file = renumber(output.file);
    return product;
}

}  // namespace

History::History(RecordStore store, bool trusts_stamps)
    : store_(std::move(store)),
      record_(store_.load()),
      files_(std::move(record_.files), trusts_stamps),
      is_kept_(record_.products.size()) {
    previous_by_path_.reserve(record_.products.size());
    for (const Product& product : record_.products)
        previous_by_path_.emplace(files_.path(product.outputs.at(0).file), &product);
}

const Product* History::previous(const std::string& first_path) const {
    const auto found = previous_by_path_.find(first_path);
    return found == previous_by_path_.end() ? nullptr : found->second;
}

const Product* History::keep(const Product& previous, Owner owner) {
    is_kept_[static_cast<std::size_t>(&previous - record_.products.data())] = 1;
    const bool is_owned = std::ranges::contains(previous.owners, owner);
    return is_owned || owner == no_owner ? &previous : add(previous, owner);
}

const Product* History::add(Product product, Owner owner) {
    // Whoever owned this path for another source has lost it.
    const Product* earlier = previous(files_.path(product.outputs.at(0).file));
    if (earlier != nullptr && earlier->source() == product.source()) product.owners = earlier->owners;
    if (owner != no_owner) add_unique(product.owners, owner);
    const std::lock_guard lock(adding_);
    return &updated_.emplace_back(std::move(product));
}

bool History::has_kept_everything() const {
    return record_.pending_writes.empty() && updated_.empty() && !std::ranges::contains(is_kept_, 0);
}

std::optional<Record> History::rivals_record() {
    if (!store_.is_outdated()) return std::nullopt;
    Record rival = store_.load();
    for (Product& product : rival.products)
        product = renumbered(std::move(product),
                             [&](FileNumber file) { return files_.number_of(rival.files.at(file).path); });
    return rival;
}

std::vector<Product> History::merged_products(const OutputPlan& plan, const std::optional<Record>& rival) {
    std::unordered_set<FileNumber> replaced = forgotten_;
    std::unordered_map<FileNumber, const Product*> rivals;
    for (const Product& product : rival ? std::span(rival->products) : std::span<const Product>{}) {
        const FileNumber first = product.outputs[0].file;
        rivals.emplace(first, &product);
        // What we removed, another cook may have made again since.
        if (forgotten_.contains(first) && stamp_of(files_.path(first)).kind != FileKind::missing) replaced.erase(first);
    }
    std::vector<Product> products(updated_.begin(), updated_.end());
    for (Product& product : products) {
        for (const ProductOutput& output : product.outputs) replaced.insert(output.file);
        const auto theirs = rivals.find(product.outputs[0].file);
        if (theirs == rivals.end() || theirs->second->source() != product.source()) continue;
        for (const Owner owner : theirs->second->owners) {
            if (!plan.owns(owner)) add_unique(product.owners, owner);
        }
    }
    for (const Product& product : (rival ? *rival : record_).products) {
        if (!replaced.contains(product.outputs[0].file)) products.push_back(product);
    }
    return products;
}

std::vector<PendingWrite> History::still_pending(std::vector<PendingWrite> writes) {
    if (writes.empty()) return writes;
    std::unordered_set<FileNumber> accounted_for = forgotten_;
    const auto account_for = [&](const Product& product) {
        for (const ProductOutput& output : product.outputs) accounted_for.insert(output.file);
    };
    std::for_each(updated_.begin(), updated_.end(), account_for);
    for (std::size_t i = 0; i < is_kept_.size(); ++i) {
        if (is_kept_[i] != 0) account_for(record_.products[i]);
    }
    std::set<std::string> seen;
    std::erase_if(writes, [&](const PendingWrite& write) {
        return write.owner == no_owner || accounted_for.contains(files_.number_of(write.path)) ||
               !seen.insert(encoded(write)).second;
    });
    return writes;
}

Record History::merged_record(const OutputPlan& plan, std::vector<PendingWrite> journal) {
    const std::optional<Record> rival = rivals_record();
    move_to_end(journal, (rival ? *rival : record_).pending_writes);
    Record merged{plan.root, {}, merged_products(plan, rival), still_pending(std::move(journal))};

    // Only the files that a product names are kept.
    constexpr FileNumber unused = ~FileNumber{0};
    std::vector<FileNumber> numbers(files_.size(), unused);
    const auto compacted = [&](FileNumber file) {
        if (numbers[file] == unused) {
            numbers[file] = static_cast<FileNumber>(merged.files.size());
            merged.files.push_back(files_.known(file));
        }
        return numbers[file];
    };
    for (Product& product : merged.products) product = renumbered(std::move(product), compacted);
    return merged;
}

Result<void> History::save(const OutputPlan& plan) {
    const bool has_news = !updated_.empty() || !forgotten_.empty() || !record_.pending_writes.empty() ||
                          (files_.has_news() && !record_.products.empty());
    if (!has_news) return {};
    return store_.save([&](std::vector<PendingWrite> journal) { return merged_record(plan, std::move(journal)); });
}

}  // namespace shaderc_cook
