#include "outputs/history.hpp"

#include <set>

#include "runtime/bindings.hpp"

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
    const bool is_owned = std::find(previous.owners.begin(), previous.owners.end(), owner) != previous.owners.end();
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
    return record_.pending_writes.empty() && updated_.empty() &&
           std::find(is_kept_.begin(), is_kept_.end(), 0) == is_kept_.end();
}

Record History::merged_record(const OutputPlan& plan, std::vector<PendingWrite> pending_writes) {
    Record others;
    const bool has_rival = store_.is_outdated();
    if (has_rival) {
        others = store_.load();
        for (Product& product : others.products) {
            product = renumbered(std::move(product),
                                 [&](FileNumber file) { return files_.number_of(others.files.at(file).path); });
        }
    }
    const Record& base = has_rival ? others : record_;
    pending_writes.insert(pending_writes.end(), base.pending_writes.begin(), base.pending_writes.end());

    Record merged{plan.root};
    constexpr FileNumber unused = ~FileNumber{0};
    std::vector<FileNumber> numbers(files_.size(), unused);
    const auto compacted = [&](FileNumber file) {
        if (numbers[file] == unused) {
            numbers[file] = static_cast<FileNumber>(merged.files.size());
            merged.files.push_back(files_.known(file));
        }
        return numbers[file];
    };
    std::unordered_set<FileNumber> decided = forgotten_;
    std::unordered_map<FileNumber, const Product*> rivals;
    for (const Product& product : others.products) {
        const FileNumber first = product.outputs[0].file;
        rivals.emplace(first, &product);
        // What we removed, another cook may have made again since.
        if (forgotten_.contains(first) && stamp_of(files_.path(first)).kind != FileKind::missing) decided.erase(first);
    }
    for (Product product : updated_) {
        for (const ProductOutput& output : product.outputs) decided.insert(output.file);
        const auto rival = rivals.find(product.outputs[0].file);
        if (rival != rivals.end() && rival->second->source() == product.source()) {
            for (const Owner owner : rival->second->owners) {
                if (!plan.owns(owner)) add_unique(product.owners, owner);
            }
        }
        merged.products.push_back(renumbered(std::move(product), compacted));
    }
    for (const Product& product : base.products) {
        if (!decided.contains(product.outputs[0].file)) merged.products.push_back(renumbered(product, compacted));
    }
    for (std::size_t i = 0; i < is_kept_.size() && !pending_writes.empty(); ++i) {
        for (const ProductOutput& output : record_.products[i].outputs) {
            if (is_kept_[i] != 0) decided.insert(output.file);
        }
    }
    std::set<std::string> seen;
    for (PendingWrite& pending : pending_writes) {
        const bool is_open = pending.owner != no_owner && !decided.contains(files_.number_of(pending.path));
        if (is_open && seen.insert(encoded(pending)).second) merged.pending_writes.push_back(std::move(pending));
    }
    return merged;
}

Result<void> History::save(const OutputPlan& plan) {
    const bool has_news = !updated_.empty() || !forgotten_.empty() || !record_.pending_writes.empty() ||
                          (files_.has_news() && !record_.products.empty());
    if (!has_news) return {};
    return store_.save([&](std::vector<PendingWrite> journal) { return merged_record(plan, std::move(journal)); });
}

}  // namespace shaderc_cook
