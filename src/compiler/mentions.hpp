// Which of a stage's defines can change what it compiles to. It errs only towards "can".
//
// The preprocessor looks a macro up only when it meets the name as a token. If no file that a stage read can form that
// token, the stage would have read the same files, and made the same module, with any value of it or with none.
#pragma once

#include <span>
#include <unordered_set>

#include "shaderc_cook/compile_options.hpp"

namespace shaderc_cook {

/// The tokens starting with a capital or `_` that some text may hold. Comments and skipped branches count too.
class Vocabulary {
public:
    /// For a file whose text is not known.
    static Vocabulary everything();

    /// `text` is a Source's, or a macro's definition.
    void add(std::string_view text);

    [[nodiscard]] bool pastes_tokens() const { return pastes_tokens_; }

    [[nodiscard]] bool may_hold(std::string_view token) const { return has_everything_ || words_.contains(token); }

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard's name
    };

    void add_words(std::string_view text);
    void add_token(std::string_view token);

    std::unordered_set<std::string, Hash, std::equal_to<>> words_;
    bool pastes_tokens_ = false;
    bool has_everything_ = false;
};

/// False if all defines count whatever the files say, so that there is no need to read them.
bool may_ignore_defines(const CompileOptions& options);

/// `files` are all that the stage read. The options must pass `may_ignore_defines`.
std::vector<Define> defines_that_count(const std::vector<Define>& defines, std::span<const Vocabulary* const> files);

}  // namespace shaderc_cook
