// The files and folders that a request names, and where their outputs go.
#pragma once

#include "outputs/record.hpp"
#include "outputs/write_guard.hpp"
#include "plan/manifest.hpp"
#include "plan/request.hpp"

namespace shaderc_cook {

/// A file or folder to cook, from the command line or from the manifest's "sources".
struct Input {
    std::string path{};
    bool is_folder = false;
    std::optional<Glob> pattern{};
    Owner owner = no_owner;
    ManifestPlace place = 0;
    bool takes_modules = false;  ///< The pattern's last name has "spv" in it.
};

Owner owner_for(const CookRequest& request, const std::string& input);

bool is_manifest_path(const std::string& path);

/// An empty one unless the request's only input is a manifest.
Result<Manifest> manifest_of(const CookRequest& request);

Result<std::vector<Input>> inputs_of(const CookRequest& request, const Manifest& manifest);

struct Placement {
    std::string root{};
    bool is_beside_sources = false;
    std::string only_module{};  ///< Set if `-o` names the one module rather than a folder.
};

Result<Placement> place_outputs(const CookRequest& request, const Manifest& manifest, const std::vector<Input>& inputs);

/// The files that the request itself names as inputs, whether or not it makes a valid plan.
InputFiles named_inputs(const CookRequest& request);

/// The files and folders in which sources are sought, whether or not they exist or make a valid plan.
std::vector<std::string> source_roots(const CookRequest& request);

}  // namespace shaderc_cook
