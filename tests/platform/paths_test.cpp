#include "platform/paths.hpp"

#include <random>

#include "support/expect.hpp"

namespace shaderc_cook::test {
namespace {

TEST(Paths, AreTakenApartAndJoined) {
    EXPECT_EQ(folder_of("/a/b"), "/a");
    EXPECT_EQ(folder_of("/a"), "/");
    EXPECT_EQ(folder_of("/"), "/");
    EXPECT_EQ(folder_of("a"), "");
    EXPECT_EQ(file_name_of("/a/b.c"), "b.c");
    EXPECT_EQ(join_path("/", "a"), "/a");
    EXPECT_EQ(join_path("/a", "/b"), "/b");
    EXPECT_TRUE(is_within("/a/b", "/a") && is_within("/a", "/a") && is_within("/a", "/"));
    EXPECT_FALSE(is_within("/ab", "/a"));
    EXPECT_EQ(relative_path("/a/b/c", "/a/d"), "../b/c");
    EXPECT_EQ(relative_path("/a", "/a"), ".");
    EXPECT_EQ(absolute_path("./x//../../../y/", "/absent"), "/y");
}

TEST(Paths, TheWayFromAFolderLeadsBackToThePath) {
    std::mt19937 random(setting("SEED", 1));
    const auto any_path = [&] {
        std::string path = "/";
        for (auto depth = random() % 4; depth > 0; --depth)
            path = join_path(path, name_list("no", "no.t", "not there").at(random() % 3));
        return path;
    };
    for (int round = 0; round < 500; ++round) {
        const std::string path = any_path();
        const std::string base = any_path();
        EXPECT_EQ(absolute_path(relative_path(path, base), base), path) << base;
    }
}

TEST(Paths, GoUpFromALinksTargetAsTheSystemDoes) {
    const Sandbox box;
    const std::string& root = box.root();
    box.write("far/away/file", "");
    std::filesystem::create_directory_symlink("far/away", box / "link");
    std::filesystem::create_symlink("link/absent", box / "dangling");
    EXPECT_EQ(absolute_path("link/file", root), root + "/link/file");
    EXPECT_EQ(absolute_path("link/../x", root), root + "/far/x");
    EXPECT_EQ(final_target(root + "/dangling"), root + "/link/absent");
    EXPECT_EQ(resolve_links(root + "/link/absent"), root + "/far/away/absent");
}

}  // namespace
}  // namespace shaderc_cook::test
