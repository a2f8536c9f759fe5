"""Cooks GLSL with shaderc-cook. docs/bazel.md describes the rule."""

_AS_WORKER = {
    "requires-worker-protocol": "json",
    "supports-multiplex-workers": "1",
    "supports-workers": "1",
}

def _path(file):
    """So that no name is taken for an option or an argument file."""
    return "./" + file.path

def _include_folders(ctx, include):
    """The folder among the sources, and its twin among generated files: each if it holds a header."""
    steps = []
    for step in "/".join([ctx.label.workspace_root, ctx.label.package, include]).split("/"):
        if step == ".." and steps:
            steps.pop()
        elif step not in ["", "."]:
            steps.append(step)
    folder = "".join([step + "/" for step in steps])
    found = [
        candidate
        for candidate in [folder, ctx.bin_dir.path + "/" + folder]
        if any([file.path.startswith(candidate) for file in ctx.files.hdrs])
    ]
    if not found:
        fail("includes has %r, but no file of hdrs lies there" % include)
    return found

def _new_arguments(ctx):
    """What all actions share. It decides each stage's bytes."""
    arguments = ctx.actions.args()
    arguments.use_param_file("@%s", use_always = True)
    arguments.set_param_file_format("multiline")

    # A new process is one of many actions, and takes one core. A worker is alone, and takes all.
    arguments.add_all(["--literal-lines", "--no-cache", "--no-manifest-files", "--quiet", "-j1"])
    for include in ctx.attr.includes:
        arguments.add_all(_include_folders(ctx, include), format_each = "-I./%s")
    arguments.add_all(ctx.attr.defines, format_each = "-D%s")
    arguments.add_all(ctx.attr.options)
    return arguments

def _run(ctx, arguments, inputs, outputs, message):
    ctx.actions.run(
        executable = ctx.executable.tool,
        arguments = [arguments],
        inputs = inputs + ctx.files.hdrs + ctx.files.manifest,
        outputs = outputs,
        mnemonic = "ShadercCook",
        progress_message = message + " of %{label}",
        execution_requirements = _AS_WORKER,
    )

def _cook_shard(ctx, index):
    """Gives the file of results, or None if the shard has nothing to do."""
    count = ctx.attr.shards
    arguments = _new_arguments(ctx)
    if ctx.file.manifest:
        sources = ctx.files.srcs
        arguments.add_all([_path(ctx.file.manifest), "--shard", "%d/%d" % (index + 1, count)])
    else:
        # By name, so that a new or edited source leaves the other shards as they are.
        sources = [file for file in ctx.files.srcs if hash(file.basename) % count == index]
        if not sources:
            return None
        arguments.add_all(sources, map_each = _path)
    results = ctx.actions.declare_file("%s.shards/%d.results" % (ctx.label.name, index + 1))
    arguments.add_all(["-o", results.dirname + "/", "--save-results", results])
    _run(ctx, arguments, sources, [results], "Cooking shard %d" % (index + 1))
    return results

def _declare_generated(ctx, arguments):
    """Gives the files that the rule asks for besides the folder."""
    files = []
    for option in ["header", "embed", "pack"]:
        file = getattr(ctx.outputs, option)
        if file:
            arguments.add("--" + option, file)
            files.append(file)
    embed = ctx.outputs.embed
    if embed:
        ending = "_embedded.h" if embed.extension == "c" else "_embedded.hpp"
        files.append(ctx.actions.declare_file(embed.basename.rsplit(".", 1)[0] + ending, sibling = embed))
    if ctx.attr.namespace:
        arguments.add("--namespace", ctx.attr.namespace)
    return files

def _shaderc_cook(ctx):
    if ctx.attr.shards < 1:
        fail("shards must be at least 1")
    for file in ctx.files.srcs:
        if ctx.file.manifest and file.root != ctx.file.manifest.root:
            fail("the manifest cannot find %s, since only one of the two is generated; cook it in a rule without a manifest" % file.short_path)
    shards = [_cook_shard(ctx, index) for index in range(ctx.attr.shards)] if ctx.attr.shards > 1 else []
    results = [file for file in shards if file]

    folder = ctx.actions.declare_directory(ctx.label.name)
    arguments = _new_arguments(ctx)
    arguments.add_all(ctx.files.manifest or ctx.files.srcs, map_each = _path)
    arguments.add_all(results, before_each = "--load-results")
    arguments.add("-o", folder.path + "/")
    generated = _declare_generated(ctx, arguments)
    _run(ctx, arguments, ctx.files.srcs + results, [folder] + generated, "Cooking the shaders")

    headers = [file for file in generated if file not in [ctx.outputs.embed, ctx.outputs.pack]]
    shipped = [folder] + ([ctx.outputs.pack] if ctx.outputs.pack else [])
    return [
        DefaultInfo(files = depset(shipped), runfiles = ctx.runfiles(shipped)),
        CcInfo(compilation_context = cc_common.create_compilation_context(
            headers = depset(headers),
            quote_includes = depset([file.dirname for file in headers]),
        )),
    ]

shaderc_cook = rule(
    implementation = _shaderc_cook,
    doc = "Cooks a list of shaders, or a manifest, into a folder with the rule's name.",
    attrs = {
        "srcs": attr.label_list(allow_files = True, allow_empty = False, mandatory = True, doc = "The stages."),
        "hdrs": attr.label_list(allow_files = True, doc = "All other files that the cook reads."),
        "manifest": attr.label(allow_single_file = [".json"], doc = "Cooked in place of the list in srcs."),
        "includes": attr.string_list(doc = "Folders for -I, from the package."),
        "defines": attr.string_list(doc = "NAME or NAME=VALUE."),
        "options": attr.string_list(doc = "Other options, one word each."),
        "shards": attr.int(default = 1, doc = "How many actions compile."),
        "header": attr.output(doc = "As --header."),
        "embed": attr.output(doc = "As --embed."),
        "pack": attr.output(doc = "As --pack."),
        "namespace": attr.string(doc = "As --namespace."),
        "tool": attr.label(allow_single_file = True, executable = True, cfg = "exec", mandatory = True, doc = "shaderc-cook."),
    },
)
