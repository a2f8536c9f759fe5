// The files through which a build system learns when to cook again. Where they cannot express something, they make the
// rule run every time.
#pragma once

#include "cook/outcome.hpp"
#include "plan/plan.hpp"

namespace shaderc_cook {

struct DepfileResult {
    bool names_its_target = true;  ///< False if the stamp's name cannot be spelled.
    std::vector<Diagnostic> diagnostics{};
};

/// Does nothing unless the request asks for one.
DepfileResult write_depfile(const CookRequest& request, const Plan& plan, const CookResult& result);

/// The one line that glslc gives for an output and the files that it was made from.
Result<std::string> glslc_rule(const CookRequest& request, const std::string& output,
                               const std::vector<std::string>& read);

/// Writes that line to the file of -MF, or else beside the output.
Result<void> write_glslc_rule(const CookRequest& request, const std::string& output,
                              const std::vector<std::string>& read, const InputFiles& inputs);

/// Returns once any later edit is sure to look newer.
Result<void> touch_stamp(const CookRequest& request, const InputFiles& inputs);

/// If there is one, and it is a stamp.
void remove_stamp(const CookRequest& request, const InputFiles& inputs);

}  // namespace shaderc_cook
