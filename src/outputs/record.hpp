// What earlier cooks into one output folder did. It lives in the cache folder, and losing it costs only time and the
// removal of outputs whose sources went in the meantime.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cache/stage_cache.hpp"

namespace shaderc_cook {

/// An index into `Record::files`, or into a FileTable.
using FileNumber = std::uint32_t;

/// Stands for an input folder or manifest. What has no owner is never removed.
using Owner = std::uint64_t;
inline constexpr Owner no_owner = 0;

struct KnownFile {
    std::string path{};
    FileStamp stamp{};
    Digest digest{};
    bool is_settled = false;  ///< Whether the stamp can stand in for reading the file again.
    bool is_link = false;
};

template <>
inline constexpr auto fields<KnownFile> =
    field_list(field("path", &KnownFile::path), field("stamp", &KnownFile::stamp), field("digest", &KnownFile::digest),
               field("isSettled", &KnownFile::is_settled), field("isLink", &KnownFile::is_link));

struct ProductInput {
    FileNumber file = 0;
    std::uint32_t fingerprint = 0;  ///< Only for saying which input changed; 0 if it was missing.
};

template <>
inline constexpr auto fields<ProductInput> =
    field_list(field("file", &ProductInput::file), field("fingerprint", &ProductInput::fingerprint));

struct ProductOutput {
    FileNumber file = 0;
    Digest digest{};
};

template <>
inline constexpr auto fields<ProductOutput> =
    field_list(field("file", &ProductOutput::file), field("digest", &ProductOutput::digest));

/// Files that were made together: a module and its sidecar, a program, a generated header.
struct Product {
    std::vector<ProductOutput> outputs{};  ///< The first one identifies it.
    std::vector<Owner> owners{};
    std::string recipe{};  ///< All that went into it besides `inputs`.
    std::vector<ProductInput> inputs{};
    Digest contents{};  ///< `digest_of_files` over the inputs.
    StageHashes hashes{};

    /// Only a stage has one.
    [[nodiscard]] std::optional<FileNumber> source() const {
        return inputs.empty() ? std::nullopt : std::optional(inputs[0].file);
    }
};

template <>
inline constexpr auto fields<Product> = field_list(
    field("outputs", &Product::outputs), field("owners", &Product::owners), field("recipe", &Product::recipe),
    field("inputs", &Product::inputs), field("contents", &Product::contents), field("hashes", &Product::hashes));

/// Noted before a file is written, so that a killed cook still owns what it wrote.
struct PendingWrite {
    std::string path{};
    Digest digest{};
    Owner owner = no_owner;
};

template <>
inline constexpr auto fields<PendingWrite> = field_list(
    field("path", &PendingWrite::path), field("digest", &PendingWrite::digest), field("owner", &PendingWrite::owner));

struct Record {
    std::string output_root{};
    std::vector<KnownFile> files{};
    std::vector<Product> products{};
    std::vector<PendingWrite> pending_writes{};
};

template <>
inline constexpr auto fields<Record> =
    field_list(field("outputRoot", &Record::output_root), field("files", &Record::files),
               field("products", &Record::products), field("pendingWrites", &Record::pending_writes));

/// A record's two files: a snapshot, and a journal of the writes begun since.
class RecordStore {
public:
    /// With an empty `cache_folder` it loads and notes nothing, and must not be saved.
    RecordStore(const std::string& cache_folder, const std::string& output_root);

    /// A missing or damaged record is an empty one.
    Record load();

    /// Whether another process has saved since `load`.
    [[nodiscard]] bool is_outdated() const;

    Result<void> note_pending(const std::vector<PendingWrite>& pending_writes) const;

    /// Calls `build` with the journal's entries, while no other process can save, and stores what it returns.
    Result<void> save(const std::function<Record(std::vector<PendingWrite>)>& build) const;

    /// Removes the records of output folders that are gone.
    static void remove_abandoned(const std::string& cache_folder);

private:
    [[nodiscard]] std::vector<PendingWrite> read_journal() const;

    std::string snapshot_;
    std::string journal_;
    FileStamp loaded_stamp_;
};

}  // namespace shaderc_cook
