#include "outputs/ledger.hpp"

#include <set>

#include "cache/cache.hpp"
#include "outputs/findings.hpp"
#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "runtime/bindings.hpp"

namespace shaderc_cook {
namespace {

std::uint32_t fingerprint_of(const Digest& digest) {
    return digest == Digest{} ? 0 : static_cast<std::uint32_t>(digest.low) | 1;
}

std::string what_happened_to(const ProductInput& input, const Digest& now) {
    if (input.fingerprint == 0) return " appeared";
    return now == Digest{} ? " was removed" : " changed";
}

/// Gives a product's files the numbers that `renumber` returns.
template <class Renumber>
Product renumbered(Product product, Renumber renumber) {
    for (ProductInput& input : product.inputs) input.file = renumber(input.file);
    for (ProductOutput& output : product.outputs) output.file = renumber(output.file);
    return product;
}

}  // namespace

Ledger::Ledger(const Plan& plan, bool is_dry)
    : plan_(plan),
      is_dry_(is_dry),
      planned_(plan),
      store_(Cache::own_folder_in(plan.cache_dir), plan.output_root),
      record_(store_.load()),
      files_(std::move(record_.files), !is_dry),
      is_kept_(record_.products.size()) {
    previous_by_path_.reserve(record_.products.size());
    for (const Product& product : record_.products)
        previous_by_path_.emplace(files_.path(product.outputs.at(0).file), &product);
    if (!is_dry) sweep_after_killed_cooks();
}

void Ledger::sweep_after_killed_cooks() {
    std::set<std::string> folders;
    for (const Claim& claim : record_.claims) folders.emplace(folder_of(final_target(claim.path)));
    if (record_.products.empty()) {  // Perhaps the cache cannot be written, and so holds no claims.
        for (const std::string& path : plan_.all_outputs()) folders.emplace(folder_of(path));
    }
    for (const std::string& folder : folders) sweep_temporaries(folder);
}

bool Ledger::is_ours(Owner owner) const { return std::binary_search(plan_.owners.begin(), plan_.owners.end(), owner); }

const Product* Ledger::previous(const std::string& first_path) const {
    const auto found = previous_by_path_.find(first_path);
    return found == previous_by_path_.end() ? nullptr : found->second;
}

std::string Ledger::why_stale(const Target& target, const Product* previous) {
    if (previous == nullptr) return "not cooked before";
    if (previous->recipe != target.recipe) return "what it is made from changed";
    std::vector<FileState> states;
    states.reserve(previous->inputs.size());
    for (const ProductInput& input : previous->inputs) {
        const Digest& now = states.emplace_back(files_.state(input.file)).digest;
        if (fingerprint_of(now) == input.fingerprint) continue;
        return absolute_path(files_.path(input.file), "/") + what_happened_to(input, now);
    }
    if (!states.empty() && digest_of_files(states) != previous->contents)
        return "an input changed, or a link among them";
    for (const ProductOutput& output : previous->outputs) {
        const Digest now = files_.output_digest(output.file);
        if (now != output.digest) return files_.path(output.file) + (now == Digest{} ? " is missing" : " was edited");
        if (files_.was_link(output.file) && planned_.refuse_shared_file(files_.path(output.file)))
            return "a link changed";
    }
    return {};
}

const Product* Ledger::commit(Product product, const Product* previous, Owner owner) {
    // Whoever owned this path for another source has lost it.
    if (previous != nullptr && previous->source() == product.source()) product.owners = previous->owners;
    if (owner != no_owner) add_unique(product.owners, owner);
    const std::lock_guard lock(mutex_);
    return &updated_.emplace_back(std::move(product));
}

const Product* Ledger::keep(const Target& target, const Product& previous) {
    is_kept_[static_cast<std::size_t>(&previous - record_.products.data())] = 1;
    const bool is_owned =
        std::find(previous.owners.begin(), previous.owners.end(), target.owner) != previous.owners.end();
    return is_owned || target.owner == no_owner ? &previous : commit(previous, &previous, target.owner);
}

MaybeError Ledger::write(const Target& target, std::span<const std::string_view> contents, const Product& product,
                         const std::vector<bool>& is_changed, const InputFiles& inputs) {
    std::vector<std::string> paths(contents.size());
    std::map<std::string_view, std::vector<NewFile>> by_folder;  // One, unless a link leads elsewhere.
    std::vector<Claim> claims;
    for (std::size_t i = 0; i < contents.size(); ++i) {
        if (!is_changed[i]) continue;
        const Destination& destination = target.files[i];
        auto path = writable_path(destination, inputs);
        if (!path) return path.error();
        if (is_stream(*path)) return Diagnostic{destination.path, 0, "cannot write: not a regular file"};
        paths[i] = std::move(*path);
        by_folder[folder_of(paths[i])].push_back({file_name_of(paths[i]), contents[i]});
        claims.push_back({destination.path, product.outputs[i].digest, target.owner});
    }
    [[maybe_unused]] const MaybeError reported_by_save = store_.add_claims(claims);
    for (const auto& [path, files] : by_folder) {
        const auto folder = LockedFolder::open(std::string(path));
        if (!folder) return folder.error();
        if (MaybeError error = folder->replace(files)) return error;
    }
    for (const ProductOutput& output : product.outputs) files_.note_written(output.file, output.digest);
    return std::nullopt;
}

Result<Published> Ledger::publish(const Target& target, std::span<const std::string_view> contents, Product product,
                                  const InputFiles& inputs) {
    const Product* earlier = previous(target.files[0].path);
    Published published;
    std::vector<CheckedFile> checked;
    for (std::size_t i = 0; i < target.files.size(); ++i) {
        const std::string& path = target.files[i].path;
        if (MaybeError error = is_link(path) ? planned_.refuse_shared_file(path) : std::nullopt) return *error;
        auto old = read_file(path);
        CheckedFile& file = checked.emplace_back(CheckedFile{path, {}, contents[i]});
        if (old) file.found = std::move(old->bytes);
        published.is_changed.push_back(file.found != contents[i]);
        published.replaced.push_back(published.is_changed[i] ? file.found : std::nullopt);
        product.outputs.push_back({files_.number_of(path), digest_of_bytes(contents[i])});
    }
    if (std::find(published.is_changed.begin(), published.is_changed.end(), true) != published.is_changed.end()) {
        const std::vector<Finding> findings = is_dry_ ? findings_for(checked) : std::vector<Finding>{};
        if (MaybeError error = is_dry_ ? std::nullopt : write(target, contents, product, published.is_changed, inputs))
            return *error;
        const bool is_read_later = !plan_.programs.empty() || !plan_.header.path.empty() || !plan_.embed.path.empty();
        const std::lock_guard lock(mutex_);
        has_changed_files_ = true;
        findings_.insert(findings_.end(), findings.begin(), findings.end());
        for (std::size_t i = 0; is_dry_ && is_read_later && i < contents.size(); ++i)
            unwritten_[product.outputs[i].file] = contents[i];
    }
    product.recipe = target.recipe;
    for (ProductInput& input : product.inputs) input.fingerprint = fingerprint_of(files_.state(input.file).digest);
    published.product = commit(std::move(product), earlier, target.owner);
    return published;
}

Result<std::string> Ledger::read_output(const Product& product, std::size_t index) {
    const ProductOutput& output = product.outputs.at(index);
    if (const auto kept = unwritten_.find(output.file); kept != unwritten_.end()) return kept->second;
    auto contents = read_file(files_.path(output.file));
    if (!contents) return contents.error();
    if (digest_of_bytes(contents->bytes) != output.digest) {
        return Diagnostic{files_.path(output.file), 0, "something else changed this output during the cook"};
    }
    return std::move(contents->bytes);
}

Record Ledger::merged_record(std::vector<Claim> claims) {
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
    claims.insert(claims.end(), base.claims.begin(), base.claims.end());

    Record merged{plan_.output_root};
    constexpr FileNumber unused = ~FileNumber{0};
    std::vector<FileNumber> numbers(files_.size(), unused);
    const auto compacted = [&](FileNumber file) {
        if (numbers[file] == unused) {
            numbers[file] = static_cast<FileNumber>(merged.files.size());
            merged.files.push_back(files_.known(file));
        }
        return numbers[file];
    };
    std::unordered_set<FileNumber> settled = forgotten_;
    std::unordered_map<FileNumber, const Product*> rivals;
    for (const Product& product : others.products) {
        const FileNumber first = product.outputs[0].file;
        rivals.emplace(first, &product);
        // What we removed, another cook may have made again since.
        if (forgotten_.contains(first) && stamp_of(files_.path(first)).kind != FileKind::missing) settled.erase(first);
    }
    for (Product product : updated_) {
        for (const ProductOutput& output : product.outputs) settled.insert(output.file);
        const auto rival = rivals.find(product.outputs[0].file);
        if (rival != rivals.end() && rival->second->source() == product.source()) {
            for (const Owner owner : rival->second->owners) {
                if (!is_ours(owner)) add_unique(product.owners, owner);
            }
        }
        merged.products.push_back(renumbered(std::move(product), compacted));
    }
    for (const Product& product : base.products) {
        if (!settled.contains(product.outputs[0].file)) merged.products.push_back(renumbered(product, compacted));
    }
    for (std::size_t i = 0; i < is_kept_.size() && !claims.empty(); ++i) {
        for (const ProductOutput& output : record_.products[i].outputs) {
            if (is_kept_[i] != 0) settled.insert(output.file);
        }
    }
    std::set<std::string> seen;
    for (Claim& claim : claims) {
        const bool is_open = claim.owner != no_owner && !settled.contains(files_.number_of(claim.path));
        if (is_open && seen.insert(encoded(claim)).second) merged.claims.push_back(std::move(claim));
    }
    return merged;
}

MaybeError Ledger::save() {
    const bool has_news = !updated_.empty() || !forgotten_.empty() || !record_.claims.empty() ||
                          (files_.has_news() && !record_.products.empty());
    if (is_dry_ || !has_news) return std::nullopt;
    return store_.save([&](std::vector<Claim> claims) { return merged_record(std::move(claims)); });
}

}  // namespace shaderc_cook
