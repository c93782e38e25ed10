// Finds the project's headers that a run of a C or C++ compiler includes.

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "common/one_of.h"
#include "runner/ecosystems/cpp/toolset.h"
#include "runner/tools/reachable_files.h"

namespace faultline::runner::cpp {
namespace {

constexpr std::size_t kMaxIncludedFiles = 200;

// Returns the tree's files that the #include lines of `file` name. Ignores conditionals.
std::vector<fs::path> DirectIncludes(const BuildStep& step, const TreeView& tree,
                                     const fs::path& file) {
  static const Pattern kInclude(R"((?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+))");
  std::vector<fs::path> folders = {file.parent_path()};
  for (const std::string& folder : step.include_folders) {
    folders.push_back(tree.directory_inside() / folder);
  }
  std::vector<fs::path> included;
  for (const std::string& name : kInclude.FindAll(tree.Read(file).value_or(""))) {
    for (const fs::path& folder : folders) {
      if (!tree.Read(folder / name)) continue;
      included.push_back((folder / name).lexically_normal());
      break;
    }
  }
  return included;
}

// Returns the headers in which the output reports a compiler error, as absolute paths.
std::set<fs::path> HeadersWithErrors(const TreeView& tree, std::string_view output) {
  static const Pattern kError(
      R"(([^\s:'"]+\.(?:h|hh|hpp|hxx|inl|ipp)):\d+(?::\d+)?: (?:fatal )?error: )");
  // Make absolute paths relative, because the root's path may contain spaces.
  const fs::path to_root = tree.root_inside().lexically_relative(tree.directory_inside());
  const std::string text = absl::StrReplaceAll(
      std::string(output), {{tree.root_inside().native() + "/", to_root.native() + "/"}});
  std::set<fs::path> headers;
  for (const std::string& name : kError.FindAll(text)) {
    headers.insert((tree.directory_inside() / name).lexically_normal());
  }
  return headers;
}

}  // namespace

std::set<fs::path> FindIncludedFiles(const BuildStep& step, const TreeView& tree,
                                     std::string_view errors) {
  std::set<fs::path> with_errors = HeadersWithErrors(tree, errors);
  const auto is_generated = [&](const fs::path& header) {
    return tree.FromRoot(header) && !tree.Read(header);
  };
  // All errors are in headers that the test run generated. The test is then probably checking a
  // code generator, and the error is a real failure, so blame none of the project's headers.
  if (!with_errors.empty() && std::ranges::all_of(with_errors, is_generated)) return {};
  std::erase_if(with_errors, [&](const fs::path& header) { return !tree.Read(header); });

  std::vector<fs::path> sources;
  for (const std::string& name : step.inputs) {
    const fs::path input = (tree.directory_inside() / name).lexically_normal();
    if (IsOneOf(input.extension().native(), {".o", ".obj", ".a"})) continue;
    // The test run generated this input, so its includes are unknown, and the error may be in the
    // input itself.
    if (!tree.Read(input)) return with_errors;
    sources.push_back(input);
  }
  return FindReachableFiles(sources, kMaxIncludedFiles,
                            [&](const fs::path& file) { return DirectIncludes(step, tree, file); });
}

}  // namespace faultline::runner::cpp
