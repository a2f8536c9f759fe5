// "defines", "matrix", "matrixExclude" and "permutations".
#pragma once

#include <map>

#include "plan/manifest_objects.hpp"

namespace shaderc_cook {

/// Reads them for every layer of one manifest, since an exclusion may speak of an axis from any.
class DefinesReader {
public:
    explicit DefinesReader(std::string folder) : folder_(std::move(folder)) {}

    /// Throws a Diagnostic for a fault in a list's own file.
    void read(const ObjectReader& layer, Settings& settings);

    /// After the last layer. Refuses an exclusion that can never hold.
    void finish(Manifest& manifest) const;

private:
    struct ListFile {
        std::shared_ptr<const PermutationList> list;
        Digest digest;
    };

    std::shared_ptr<const PermutationList> list_in_file(const std::string& path);
    void check_term(const JsonNode& term) const;

    std::string folder_;
    std::map<std::string, std::set<std::optional<std::string>>, std::less<>>
        values_;                        ///< Of each name that the manifest itself gives.
    std::set<std::string> open_names_;  ///< The command line or a list may give these any value.
    std::vector<const JsonNode*> excluded_terms_;
    std::map<std::string, ListFile> files_;
};

}  // namespace shaderc_cook
