#include "outputs/findings.hpp"

#include <algorithm>
#include <functional>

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
Finding document_finding(const ComparedFile& file, const Loaded<T>& found, const Loaded<T>& expected,
                         Interface interface_of) {
    if (!found) return {file.path, FindingKind::edited, {found.error().diagnostic.message}};
    if (!expected) return {file.path, FindingKind::stale};
    if (*found == *expected) return {file.path, FindingKind::edited, {"only its formatting differs"}};
    return stale_interface(file.path, diff(interface_of(*found), interface_of(*expected)));
}

Finding finding_for(const ComparedFile& file, std::span<const ComparedFile> made_with) {
    if (!file.found) return {file.path, FindingKind::missing};
    if (const auto text = decode_text(*file.found); text && *text == file.expected) {
        return {file.path,
                FindingKind::edited,
                {"only its line endings or encoding differ; mark it -text in .gitattributes"}};
    }
    const auto explain = traits_of(file.kind).explain;
    return explain == nullptr ? Finding{file.path, FindingKind::stale} : explain(file, made_with);
}

}  // namespace

const ComparedFile* file_of_kind(std::span<const ComparedFile> files, OutputKind kind) {
    const auto found = std::ranges::find_if(files, [&](const ComparedFile& file) { return file.kind == kind; });
    return found == files.end() ? nullptr : &*found;
}

Finding explain_module(const ComparedFile& file, std::span<const ComparedFile> made_with) {
    const ComparedFile* sidecar = file_of_kind(made_with, OutputKind::sidecar);
    if (sidecar == nullptr || !sidecar->found) return {file.path, FindingKind::stale};
    const auto pair = parse_sidecar(*sidecar->found, std::as_bytes(std::span(*file.found)));
    const bool was_edited = !pair && pair.error().fault == LoadFault::other_module;
    return {file.path, was_edited ? FindingKind::edited : FindingKind::stale};
}

Finding explain_sidecar(const ComparedFile& file, std::span<const ComparedFile> /*made_with*/) {
    return document_finding(file, parse_sidecar(*file.found), parse_sidecar(file.expected),
                            std::mem_fn(&Sidecar::reflection));
}

Finding explain_program(const ComparedFile& file, std::span<const ComparedFile> /*made_with*/) {
    return document_finding(file, parse_program(*file.found), parse_program(file.expected), std::identity{});
}

std::vector<Finding> findings_for(std::span<const ComparedFile> files) {
    std::vector<Finding> findings;
    for (const ComparedFile& file : files) {
        if (file.differs()) findings.push_back(finding_for(file, files));
    }
    return findings;
}

}  // namespace shaderc_cook
