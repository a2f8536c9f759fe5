// The manual's samples compile, its manifests parse and its links lead somewhere.
#include "codegen/compile_cpp.hpp"
#include "plan/manifest.hpp"

namespace shaderc_cook::test {
namespace {

/// By page.
std::map<std::string, Strings> blocks_in_the_manual(std::string_view language) {
    std::map<std::string, Strings> blocks;
    const std::string fence = concat("```", language, '\n');
    for (const auto& page : std::filesystem::directory_iterator(source_root / "docs")) {
        const std::string text = page.path().extension() == ".md" ? read_whole(page.path()) : "";
        for (std::size_t at = 0; (at = text.find(fence, at)) != std::string::npos;) {
            at += fence.size();
            blocks[page.path().stem()].push_back(text.substr(at, text.find("```", at) - at));
        }
    }
    return blocks;
}

TEST(Manual, EverySampleCompiles) {
    const Sandbox box;
    box.cook(
        {source_root / "shaders/shaderc-cook.json", "-O0", "-o", "out", "--header=shaders.hpp", "--embed=shaders.cpp"});
    box.cook({source_root / "shaders/shaderc-cook.json", "-O0", "-o", "out", "--embed=shaders.c"});
    const auto pages = blocks_in_the_manual("cpp");
    EXPECT_GE(pages.size(), 6U);
    for (const auto& [page, samples] : pages) {
        box.write(page + ".cpp", join(samples, "\n"));
        EXPECT_TRUE(
            fails_with(compile_cpp(box, "g++",
                                   {"-fsyntax-only", "-Wno-missing-field-initializers", "-I", source_root / "include",
                                    "-include", source_root / "tests/docs/engine.hpp", page + ".cpp"}),
                       0, {}));
    }
    box.write("sample.c", join(blocks_in_the_manual("c").at("cpp"), "\n"));
    EXPECT_TRUE(fails_with(box.run({"gcc", "-std=c99", "-Wall", "-Werror", "-fsyntax-only", "sample.c"}), 0, {}));
}

TEST(Manual, EveryManifestParses) {
    for (const auto& [page, samples] : blocks_in_the_manual("jsonc")) {
        for (const std::string& sample : samples) {
            // It is a whole manifest, or some of its keys, rules or programs.
            const Strings readings{sample, concat(R"({"programs": {"p": ["p"]}, )", sample, '}'),
                                   concat('{', sample, '}'), concat(R"({"rules": [)", sample, "]}"),
                                   concat(R"({"programs": {)", sample, "}}")};
            const auto parses = [](const std::string& text) {
                return static_cast<bool>(parse_manifest(text, source_root / "tests/docs/shaderc-cook.json"));
            };
            EXPECT_TRUE(std::ranges::any_of(readings, parses)) << page << ":\n" << sample;
        }
    }
}

TEST(Manual, EveryLinkLeadsSomewhere) {
    const Sandbox box;
    EXPECT_TRUE(fails_with(box.run({"python3", source_root / "tools/check_links.py", source_root.path}), 0, {}));
    box.write("docs/a.md", "# Title\n[here](#title) [gone](b.md) [nowhere](a.md#other)\n");
    EXPECT_TRUE(fails_with(box.run({"python3", source_root / "tools/check_links.py", "."}), 1, {"b.md", "a.md#other"}));
}

}  // namespace
}  // namespace shaderc_cook::test
