#include "cli/glslc_flags.hpp"

#include <map>

#include "cook/listing.hpp"
#include "plan/inputs.hpp"

namespace shaderc_cook {
namespace {

/// Nothing if the argument is not one of glslc's that we have.
std::optional<std::string> our_spelling_of(const std::string& argument) {
    static const std::map<std::string_view, std::string_view> whole{{"-O", "--optimize=performance"},
                                                                    {"-Os", "--optimize=size"},
                                                                    {"-O0", "--optimize=none"},
                                                                    {"-g", "--debug=source"},
                                                                    {"-gVS", "--debug=nonsemantic"},
                                                                    {"-w", "--warnings=ignore"},
                                                                    {"-Werror", "--warnings=error"},
                                                                    {"-MM", "-M"},
                                                                    {"-flimit=", "--limit= "},
                                                                    {"-MD", "--make-rules"},
                                                                    {"-include", "--include"},
                                                                    {"-fauto-bind-uniforms", "--auto-bind-uniforms"},
                                                                    {"-fauto-map-locations", "--auto-map-locations"},
                                                                    {"-finvert-y", "--invert-y"},
                                                                    {"-fnan-clamp", "--nan-clamp"},
                                                                    {"-fpreserve-bindings", "--preserve-bindings"},
                                                                    {"-fshader-stage", "--stage"},
                                                                    {"-MF", "--rule-file"},
                                                                    {"-MT", "--rule-target"},
                                                                    {"--target-env=vulkan", "--target-env=vulkan1.0"}};
    if (const auto found = whole.find(argument); found != whole.end()) return std::string(found->second);
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> with_values{{{"-fshader-stage=", "--stage="},
                                                                                        {"-flimit=", "--limit="},
                                                                                        {"-mfmt=", "--format="},
                                                                                        {"-std=", "--std="},
                                                                                        {"-MF", "--rule-file="},
                                                                                        {"-MT", "--rule-target="}}};
    for (const auto& [theirs, ours] : with_values) {
        if (argument == theirs) throw CLI::ValidationError(argument + " needs a value");
        if (argument.starts_with(theirs)) return concat(ours, argument.substr(theirs.size()));
    }
    return std::nullopt;
}

/// Left to CLI11, "-fhlsl-iomap" would be told as an unknown -f, and "-Sx" would pass for -S and something else.
void refuse_if_unknown(const std::string& argument) {
    const bool has_one_dash = argument.size() > 1 && argument[0] == '-' && argument[1] != '-' && !is_digit(argument[1]);
    const bool is_ours =
        has_one_dash &&
        (std::string_view("IDoj").find(argument[1]) != std::string_view::npos ||
         (argument.size() == 2 && std::string_view("cESMqh").find(argument[1]) != std::string_view::npos));
    if ((has_one_dash && !is_ours) || argument == "--show-limits")
        throw CLI::ValidationError(
            concat(argument.substr(0, argument.find('=')),
                   " is not an option of shaderc-cook; docs/glslc.md says which of glslc's it has"));
}

bool takes_next_argument(std::string_view argument) {
    constexpr auto options = name_list("-I", "-D", "-o", "-MF", "-MT", "-include", "--owner");
    return std::ranges::contains(options, argument);
}

void refuse_unless(bool holds, const std::string& message) {
    if (!holds) throw CLI::ValidationError(message);
}

}  // namespace

std::vector<std::string> respelled(const std::vector<std::string>& arguments) {
    const auto options_end = std::find(arguments.begin(), arguments.end(), "--");
    const bool ignores_warnings = std::find(arguments.begin(), options_end, "-w") != options_end;
    std::vector<std::string> result(arguments);
    std::string stage;
    bool has_stage_been_used = false;
    for (std::size_t i = 0; i < static_cast<std::size_t>(options_end - arguments.begin()); ++i) {
        const std::string& argument = arguments[i];
        if (i > 0 && takes_next_argument(arguments[i - 1])) continue;
        if (argument.starts_with("-fshader-stage=")) {
            refuse_unless(!has_stage_been_used || stage == argument,
                          "-fshader-stage holds for all files here, wherever it stands; cook each stage by itself, or "
                          "use a manifest");
            stage = argument;
        }
        has_stage_been_used |= !stage.empty() && !argument.starts_with('-');
        // In glslc, -w beats -Werror wherever each stands.
        if (auto ours = our_spelling_of(ignores_warnings && argument == "-Werror" ? "-w" : argument)) {
            result[i] = std::move(*ours);
        } else {
            refuse_if_unknown(argument);
        }
    }
    return result;
}

void add_glslc_flags(OptionParser& parser, GlslcFlags& flags) {
    parser.group("As in glslc");
    parser.flag("-c", flags.compiles_only, "Write into the working folder, or to any name that -o gives");
    parser.flag("-E", flags.preprocesses, "Print the preprocessed source");
    parser.flag("-S", flags.disassembles, "Write SPIR-V assembly");
    parser.flag("-M", flags.lists_rules, "Print a Make rule for each source");
    parser.flag("--make-rules", flags.writes_rules, "Also -MD; write that rule to OUT.d as well");
    parser.path("--rule-file", "FILE", flags.rule_file, "Also -MF; write it here");
    parser.value("--rule-target", "TEXT", "Also -MT; its target", [&](const std::string& text) {
        refuse_unless(!text.empty() && printable(text) == text, "-MT takes one line of text");
        flags.rule_target = text;
    });
    parser.choice<WordFormat>("--format", "Also -mfmt=NAME", [&](auto format) { flags.format = format; });
}

CookCommand with_glslc_meanings(CookCommand command, const ConsoleStyle& style) {
    CookRequest& request = command.request;
    GlslcFlags& flags = request.glslc;
    flags.base_folder = style.base_folder.empty() ? "" : current_folder();
    const bool has_rules = flags.lists_rules || flags.writes_rules;
    const bool names_rule = !flags.rule_file.empty() || !flags.rule_target.empty();
    refuse_unless(has_rules || !names_rule, "-MF and -MT need -M or -MD");
    refuse_unless(!flags.lists_rules || !flags.writes_rules, "give -M or -MD, not both");
    refuse_unless(!flags.format || !(flags.preprocesses || flags.disassembles || flags.lists_rules),
                  "-mfmt is for a module, and not for -E, -S or -M");
    const bool is_listing = wants_listing(request);
    if (!is_listing && !flags.is_in_use()) return command;

    const auto is_folder = [](const std::string& path) { return stamp_of(path).kind == FileKind::folder; };
    const bool has_folder = std::ranges::any_of(request.inputs, is_folder);
    const bool has_manifest = is_manifest_path(request.inputs[0]);
    const bool has_several = request.inputs.size() > 1 && !has_manifest;
    refuse_unless(!names_rule || !has_several, "-MF and -MT take exactly one source file");
    if (!is_listing) {
        refuse_unless(!flags.writes_rules || !(has_folder || has_manifest),
                      "-MD takes source files; for a folder or a manifest, give --depfile");
        if (flags.compiles_only && request.output.empty() && !has_folder && !has_manifest) {
            request.output = current_folder();
            request.has_relative_target = true;
        }
        return command;
    }
    const std::string these = "-E, -M, -S, -mfmt and a module that is not named .spv ";
    refuse_unless(!has_folder, these + "take source files or a manifest, and no folder");
    refuse_unless(request.output.empty() || !has_several, "-o FILE takes exactly one source file");
    refuse_unless(!request.is_output_a_folder && (request.output.empty() || !is_folder(request.output)),
                  these + "need a file's name after -o");
    refuse_unless(
        !request.check && !request.watch && !request.shard && !command.reports_to_stdout &&
            concat(request.report, request.depfile, request.stamp, request.header, request.embed, request.pack).empty(),
        these + "do not go with --check, --watch, --shard, --report, --depfile, --stamp or generated files");
    return command;
}

}  // namespace shaderc_cook
