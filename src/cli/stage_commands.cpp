// link, reflect, verify and diff: the commands that work on files that are already there.
#include "cli/commands.hpp"
#include "outputs/comparison.hpp"
#include "outputs/verify.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

ExitStatus conclude(const std::vector<Diagnostic>& diagnostics, const std::string& summary, Console& console) {
    std::size_t errors = 0;
    for (const Diagnostic& diagnostic : diagnostics) {
        console.diagnose(diagnostic);
        if (diagnostic.severity == Severity::error) ++errors;
    }
    console.summarize(concat(summary, errors == 0 ? "" : ", " + counted(errors, "error")), errors == 0);
    return errors == 0 ? success : failure;
}

}  // namespace

ExitStatus run(const LinkRequest& command, Console& console) {
    const auto diagnostics = link_modules(command);
    if (!diagnostics) {
        console.diagnose(diagnostics.error());
        return bad_usage;
    }
    const std::string linked = concat("linked ", counted(command.stages.size(), "stage"), " into ", command.output);
    return conclude(*diagnostics, has_error(*diagnostics) ? "not linked" : linked, console);
}

ExitStatus run(const ReflectRequest& command, Console& console) {
    const auto [written, kept, errors] = reflect_modules(command);
    return conclude(errors,
                    concat(counted(written, "sidecar"), " written",
                           kept == 0 ? "" : concat(", ", kept, " kept (--force replaces)")),
                    console);
}

ExitStatus run(const VerifyCommand& command, Console& console) {
    const auto [intact, errors] = verify_outputs(command.paths);
    return conclude(errors, concat(intact, " verified"), console);
}

ExitStatus run(const DiffCommand& command, Console& console) {
    const auto comparison = compare_outputs(command.before, command.after);
    if (!comparison) {
        console.diagnose(comparison.error());
        return bad_usage;  // 1 would say that they differ.
    }
    std::string text = comparison->lines.empty() ? "no differences\n" : "";
    for (const std::string& line : comparison->lines) append(text, printable(line), '\n');
    if (!console.print(text)) return bad_usage;
    return comparison->differs ? failure : success;
}

}  // namespace shaderc_cook
