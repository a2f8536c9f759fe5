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

std::string ninja_escaped(std::string_view text) {
    std::string escaped;
    for (const char c : text) append(escaped, c == ' ' || c == ':' || c == '$' ? "$" : "", c);
    return escaped;
}

std::string ninja_command(const CommandLine& command) {
    std::string text;
    for (const std::string& word : command) append(text, '\'', ninja_escaped(word), "' ");
    return text;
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

CommandLine reflect_command(const Peers& peers, const fs::path& module) {
    return with(peers.command("spirv-cross"),
                {module, "--reflect", "--output", concat(module.native(), sidecar_suffix)});
}

TreeBuilds::TreeBuilds(fs::path scratch, const Tree& tree, CommandLine arguments, Programs programs)
    : scratch_(std::move(scratch)), arguments_(std::move(arguments)), programs_(std::move(programs)) {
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
    // The tool that was built here has this system's glslang, as the peers do. The one that is timed may know more.
    std::vector<std::string> tools{SHADERC_COOK_TOOL};
    if (programs_.ours != tools[0]) tools.push_back(programs_.ours);
    for (const std::string& tool : tools) {
        CommandLine command = cook_command();
        command[0] = tool;
        fs::remove_all(scratch_ / "ours");
        waitpid(start(command, sources()), nullptr, 0);
        left_out_ += std::erase_if(stages_, [&](const std::string& stage) {
            return !fs::exists(module_of("ours", stage)) && fs::remove(sources() / stage);
        });
    }
    if (stages_.empty()) throw std::runtime_error("no stage compiles; see " + (scratch_ / "log").native());
}

CommandLine TreeBuilds::cook_command(const CommandLine& extra) const {
    const CommandLine command{
        programs_.ours, ".", "-o", "../ours", "--cache-dir", "../ours/.shaderc-cook", concat("-j", programs_.jobs)};
    return with(with(command, arguments_), extra);
}

CommandLine TreeBuilds::glslc(const Peers& peers) const {
    return with(with(peers.command("glslc"), {"--target-env=vulkan1.2"}), arguments_);
}

fs::path TreeBuilds::module_of(const std::string& builder, const std::string& stage) const {
    if (!builder.starts_with("batched")) return scratch_ / builder / (stage + ".spv");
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
        sync();  // So that nobody is timed against the last contender's writes.
    };
    return {name, prepare, std::move(run), [this, builder] { static_cast<void>(code_size(builder)); }};
}

Contender TreeBuilds::ours() const {
    return from_nothing("shaderc-cook", "ours", [this] { run_all({cook_command()}, sources()); });
}

std::vector<CommandLine> TreeBuilds::batched_compiles(const Peers& peers, std::size_t parts,
                                                      const CommandLine& extra) const {
    std::vector<CommandLine> compiles(std::min(parts, stages_.size()), with(with(glslc(peers), extra), {"-c"}));
    for (std::size_t i = 0; i < stages_.size(); ++i) compiles[i % compiles.size()].push_back(sources() / stages_[i]);
    return compiles;
}

Contender TreeBuilds::batched(const Peers& peers) const {
    const std::string name = peers.named("batched");
    return from_nothing(name, name, [=, this] {
        std::vector<CommandLine> reflects;
        for (const std::string& stage : stages_) reflects.push_back(reflect_command(peers, module_of(name, stage)));
        run_all(batched_compiles(peers, programs_.jobs), scratch_ / name, programs_.jobs);
        run_all(reflects, scratch_ / name, programs_.jobs);
    });
}

void TreeBuilds::write_ninja_file(const std::string& builder, const std::string& compile,
                                  const std::string& reflect) const {
    std::ofstream file(scratch_ / builder / "build.ninja");
    file << "rule compile\n  command = " << compile << "\n  depfile = $out.d\n  deps = gcc\n"
         << "rule reflect\n  command = " << reflect << '\n';
    for (const std::string& stage : stages_) {
        const std::string name = ninja_escaped(stage);
        file << "build " << name << ".spv: compile ../src/" << name << "\nbuild " << name << ".spv" << sidecar_suffix
             << ": reflect " << name << ".spv\n";
    }
}

Contender TreeBuilds::ninja(const Peers& peers) const {
    const std::string name = peers.named("Ninja");
    Contender contender = from_nothing(name, name, [=, this] {
        run_all({with(peers.command("ninja"), {concat("-j", programs_.jobs)})}, scratch_ / name);
    });
    contender.prepare = [=, this, empty_the_folder = contender.prepare] {
        empty_the_folder();
        write_ninja_file(name, ninja_command(glslc(peers)) + "-MD -MF $out.d $in -o $out",
                         ninja_command(peers.command("spirv-cross")) + "$in --reflect --output $out");
    };
    return contender;
}

Contender TreeBuilds::idle_ninja(const Peers& peers) const {
    const std::string name = peers.named("Ninja");
    Contender contender = ninja(peers);
    std::exchange(contender.prepare, {})();
    CommandLine compile = with(glslc(peers), {"-c", "-MD"});
    for (const std::string& stage : stages_) compile.push_back("../src/" + stage);
    run_all({compile}, scratch_ / name);
    for (const std::string& stage : stages_) {
        const fs::path made = scratch_ / name / module_of("batched", stage).filename();
        fs::create_directories(module_of(name, stage).parent_path());
        fs::rename(concat(made.native(), ".d"), concat(module_of(name, stage).native(), ".d"));
        fs::remove(made);
    }
    write_ninja_file(name, "cp $in $out", "cp $in $out");
    contender.run();
    return contender;
}

Contender TreeBuilds::pair_for(const std::string& stage, const Peers& peers) const {
    const fs::path module = scratch_ / "pair.spv";
    const std::vector<CommandLine> commands{with(glslc(peers), {stage, "-o", module}), reflect_command(peers, module)};
    return {peers.named("one pair"), {}, [=, this] { run_all(commands, sources()); }, {}};
}

std::vector<Contender> TreeBuilds::against(Contender first, const std::function<Contender(const Peers&)>& peer) const {
    std::vector<Contender> contenders{std::move(first)};
    for (const Peers& peers : programs_.peers) contenders.push_back(peer(peers));
    return contenders;
}

}  // namespace shaderc_cook::benchmark
