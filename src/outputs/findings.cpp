#include "outputs/findings.hpp"

#include <algorithm>

#include "runtime/strings.hpp"
#include "runtime/text.hpp"
#include "shaderc_cook/diff.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {
namespace {

Finding stale_interface(const std::string& path, InterfaceDiff difference) {
    difference.changes.push_back(verdict(difference));
    return {path, FindingKind::stale, std::move(difference.changes)};
}

template <class T, class Interface>
Finding document_finding(const CheckedFile& file, const Loaded<T>& found, const Loaded<T>& expected,
                         Interface interface_of) {
    if (!found) return {file.path, FindingKind::edited, {found.error().diagnostic.message}};
    if (!expected) return {file.path, FindingKind::stale};
    if (*found == *expected) return {file.path, FindingKind::edited, {"only its formatting differs"}};
    return stale_interface(file.path, diff(interface_of(*found), interface_of(*expected)));
}

Finding finding_for(const CheckedFile& file, const CheckedFile* sidecar) {
    if (!file.found) return {file.path, FindingKind::missing};
    if (const auto text = decode_text(*file.found); text && *text == file.expected) {
        return {file.path,
                FindingKind::edited,
                {"only its line endings or encoding differ; mark it -text in .gitattributes"}};
    }
    if (file.path.ends_with(sidecar_suffix)) {
        return document_finding(
            file, parse_sidecar(*file.found), parse_sidecar(file.expected),
            [](const Sidecar& s) -> auto& { return s.reflection; });
    }
    if (file.path.ends_with(program_suffix)) {
        return document_finding(
            file, parse_program(*file.found), parse_program(file.expected),
            [](const Program& p) -> auto& { return p; });
    }
    bool was_edited = false;
    if (sidecar != nullptr && sidecar->found) {
        const auto pair = parse_sidecar(*sidecar->found, std::as_bytes(std::span(*file.found)));
        if (pair || pair.error().fault == LoadFault::other_module) was_edited = !pair;
    }
    return {file.path, was_edited ? FindingKind::edited : FindingKind::stale};
}

}  // namespace

std::vector<Finding> findings_for(std::span<const CheckedFile> files) {
    const CheckedFile* sidecar = files.back().path.ends_with(sidecar_suffix) ? &files.back() : nullptr;
    std::vector<Finding> findings;
    for (const CheckedFile& file : files) {
        if (file.found != file.expected) findings.push_back(finding_for(file, sidecar));
    }
    return findings;
}

}  // namespace shaderc_cook
