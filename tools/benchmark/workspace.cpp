#include "workspace.hpp"

#include <fstream>

#include <sys/wait.h>
#include <unistd.h>

#include "compiler/options.hpp"
#include "platform/files.hpp"
#include "platform/folder_tree.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook::benchmark {
namespace fs = std::filesystem;
namespace {

CommandLine reflect_command(const fs::path& module) {
    return {"spirv-cross", module, "--reflect", "--output", concat(module.native(), sidecar_suffix)};
}

std::string ninja_escaped(std::string_view text) {
    std::string escaped;
    for (const char c : text) append(escaped, c == ' ' || c == ':' || c == '$' ? "$" : "", c);
    return escaped;
}

}  // namespace

Tree read_tree(const fs::path& folder) {
    const std::string root = absolute_path(folder.native(), current_folder());
    const auto found = walk_folder(root, [](std::string_view name) { return !name.ends_with(".spv"); });
    if (!found) throw std::runtime_error(to_string(found.error()));
    Tree tree;
    for (const std::string& path : found->files) {
        if (auto contents = read_file(path)) tree[relative_path(path, root)] = std::move(contents->bytes);
    }
    return tree;
}

void write_file(const fs::path& path, std::string_view bytes) {
    if (const auto written = write_in_place(path, bytes); !written)
        throw std::runtime_error(to_string(written.error()));
}

void write_tree(const Tree& tree, const fs::path& folder) {
    for (const auto& [name, bytes] : tree) {
        fs::create_directories((folder / name).parent_path());
        write_file(folder / name, bytes);
    }
}

TreeBuilds::TreeBuilds(fs::path scratch, const Tree& tree, CommandLine arguments, unsigned jobs)
    : scratch_(std::move(scratch)), arguments_(std::move(arguments)), jobs_(jobs) {
    for (std::string& argument : arguments_) {
        if (argument.starts_with("-I")) argument = "-I" + absolute_path(argument.substr(2), sources().native());
    }
    Tree renamed;
    for (const auto& [name, bytes] : tree) {
        if (!stage_of_file(name)) {
            renamed[name] = bytes;
            continue;
        }
        stages_.push_back(
            join_path(folder_of(name), concat(stages_.size(), '_', without_glsl_extension(file_name_of(name)))));
        renamed[stages_.back()] = bytes;
    }
    write_tree(renamed, sources());
    waitpid(start(cook_command(), sources()), nullptr, 0);
    left_out_ = std::erase_if(stages_, [&](const std::string& stage) {
        return !fs::exists(module_of("ours", stage)) && fs::remove(sources() / stage);
    });
    if (stages_.empty()) throw std::runtime_error("no stage compiles; see " + (scratch_ / "log").native());
}

CommandLine TreeBuilds::cook_command(const CommandLine& extra) const {
    CommandLine command{SHADERC_COOK_TOOL,  ".", "-o", "../ours", "--cache-dir", "../ours/.shaderc-cook",
                        concat("-j", jobs_)};
    command.insert(command.end(), arguments_.begin(), arguments_.end());
    command.insert(command.end(), extra.begin(), extra.end());
    return command;
}

CommandLine TreeBuilds::glslc() const {
    CommandLine command{"glslc", "--target-env=vulkan1.2"};
    command.insert(command.end(), arguments_.begin(), arguments_.end());
    return command;
}

fs::path TreeBuilds::module_of(const std::string& builder, const std::string& stage) const {
    if (builder != "batched") return scratch_ / builder / (stage + ".spv");
    // `glslc -c` replaces the extension of a mesh or ray tracing stage, and adds to any other.
    fs::path module = scratch_ / builder / file_name_of(stage);
    return stage_of_file(stage) > Stage::compute ? module.replace_extension(".spv") : module.concat(".spv");
}

std::uintmax_t TreeBuilds::code_size(const std::string& builder) const {
    std::uintmax_t bytes = 0;
    for (const std::string& stage : stages_) {
        const fs::path module = module_of(builder, stage);
        if (fs::file_size(module) == 0 || fs::file_size(concat(module.native(), sidecar_suffix)) == 0) {
            throw std::runtime_error(concat(builder, " left an empty output for ", stage));
        }
        bytes += fs::file_size(module);
    }
    return bytes;
}

Contender TreeBuilds::from_nothing(const std::string& name, const std::string& builder,
                                   std::function<void()> run) const {
    const auto prepare = [this, builder] {
        fs::remove_all(scratch_ / builder);
        fs::create_directories(scratch_ / builder);
        if (builder == "ninja") write_ninja_file();
        sync();  // So that nobody is timed against the last contender's writes.
    };
    return {name, prepare, std::move(run), [this, builder] { static_cast<void>(code_size(builder)); }};
}

Contender TreeBuilds::ours() const {
    return from_nothing("shaderc-cook", "ours", [this] { run_all({cook_command()}, sources()); });
}

Contender TreeBuilds::batched() const {
    return from_nothing("batched", "batched", [this] {
        std::vector<CommandLine> compiles(std::min<std::size_t>(jobs_, stages_.size()), glslc());
        std::vector<CommandLine> reflects;
        for (CommandLine& compile : compiles) compile.emplace_back("-c");
        for (std::size_t i = 0; i < stages_.size(); ++i) {
            compiles[i % compiles.size()].push_back(sources() / stages_[i]);
            reflects.push_back(reflect_command(module_of("batched", stages_[i])));
        }
        run_all(compiles, scratch_ / "batched", jobs_);
        run_all(reflects, scratch_ / "batched", jobs_);
    });
}

void TreeBuilds::write_ninja_file() const {
    std::ofstream file(scratch_ / "ninja/build.ninja");
    file << "rule compile\n  command =";
    for (const std::string& word : glslc()) file << " '" << ninja_escaped(word) << '\'';
    file << " -MD -MF $out.d $in -o $out\n  depfile = $out.d\n  deps = gcc\n"
         << "rule reflect\n  command = spirv-cross $in --reflect --output $out\n";
    for (const std::string& stage : stages_) {
        const std::string name = ninja_escaped(stage);
        file << "build " << name << ".spv: compile ../src/" << name << "\nbuild " << name << ".spv" << sidecar_suffix
             << ": reflect " << name << ".spv\n";
    }
}

Contender TreeBuilds::ninja() const {
    return from_nothing("Ninja", "ninja", [this] { run_all({{"ninja", concat("-j", jobs_)}}, scratch_ / "ninja"); });
}

Contender TreeBuilds::pair_for(const std::string& stage) const {
    const fs::path module = scratch_ / "pair.spv";
    CommandLine compile = glslc();
    compile.insert(compile.end(), {stage, "-o", module});
    return {"glslc + spirv-cross", {}, [=, this] { run_all({compile, reflect_command(module)}, sources()); }, {}};
}

}  // namespace shaderc_cook::benchmark
