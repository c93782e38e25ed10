#include "runner/tools/tree_view.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "common/text.h"
#include "runner/tools/file_url.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxFileBytes = std::size_t{4} << 20;
constexpr std::size_t kMaxFramesTried = 200;

fs::path Normal(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

std::optional<fs::path> Beneath(const fs::path& path, const fs::path& folder) {
  fs::path relative = path.lexically_relative(folder);
  if (relative.empty() || *relative.begin() == "..") return std::nullopt;
  return relative;
}

// Parses "path:1", "path:1:2: text", "at path:1:2" and "at function (file:///path:1:2)".
std::optional<SourceLocation> ParseFrame(std::string_view text) {
  static const Pattern kCall(R"(^\s*at .*? \((.+?):(\d{1,9}):\d+\)( \{)?$)");
  static const Pattern kBare(R"(^\s*(?:at (?:async )?)?(.+?):(\d{1,9})\b)");
  std::string path;
  int line = 0;
  if (!kCall.Find(text, path, line) && !kBare.Find(text, path, line)) return std::nullopt;

  if (path.starts_with("file://")) path = PathOfFileUrl(path);
  return SourceLocation{path, line};
}

}  // namespace

TreeView::TreeView(FolderStack tree, const fs::path& tree_inside)
    : tree_(std::move(tree)), root_inside_(Normal(tree_inside)), directory_inside_(root_inside_) {}

TreeView TreeView::From(const fs::path& folder) const {
  TreeView view = *this;
  view.directory_inside_ = Normal(directory_inside_ / folder);
  return view;
}

std::optional<fs::path> TreeView::FromRoot(const fs::path& path) const {
  return Beneath(Normal(directory_inside_ / path), root_inside_);
}

FolderStack::Item TreeView::Find(const fs::path& path) const {
  const std::optional<fs::path> relative = FromRoot(path);
  return relative ? tree_.Find(*relative) : FolderStack::Item();
}

std::optional<std::string> TreeView::Read(const fs::path& path) const {
  const FolderStack::Item file = Find(path);
  if (file.type() != fs::file_type::regular) return std::nullopt;
  absl::StatusOr<std::string> content = ReadFile(file.on_host(), kMaxFileBytes);
  if (!content.ok()) return std::nullopt;
  return *std::move(content);
}

std::optional<TreeView> TreeView::Nearest(std::string_view name) const {
  for (TreeView view = *this; view.FromRoot("."); view = view.From("..")) {
    if (view.Find(name).exists()) return view;
    if (view.directory_inside_ == root_inside_) break;
  }
  return std::nullopt;
}

std::vector<std::string> TreeView::List() const {
  const std::set<std::string> names = Find(".").List().value_or(std::set<std::string>());
  return {names.begin(), names.end()};
}

std::vector<fs::path> TreeView::ListRecursively(std::size_t max_entries,
                                                bool (*should_enter)(std::string_view)) const {
  std::vector<fs::path> entries;
  std::deque<fs::path> folders = {directory_inside_};
  for (; !folders.empty() && entries.size() < max_entries; folders.pop_front()) {
    for (const std::string& name : From(folders.front()).List()) {
      if (name.starts_with('.')) continue;
      entries.push_back(folders.front() / name);
      if (should_enter == nullptr || should_enter(name)) folders.push_back(entries.back());
    }
  }
  return entries;
}

// Resolves a path that a compiler printed. It may be relative to a workspace above the working
// directory, or to a build folder below it.
std::optional<fs::path> TreeView::FindSource(const fs::path& path) const {
  fs::path descent;
  for (const fs::path& part : Normal(path)) {
    if (part != "..") descent /= part;
  }
  if (Find(path).exists()) return FromRoot(path);
  const std::optional<TreeView> view = Nearest(descent.string());
  return view ? view->FromRoot(descent) : std::nullopt;
}

std::string TreeView::Line(const SourceLocation& location) const {
  std::vector<std::string> source = Source(location);
  if (location.line < 1 || location.line > std::ssize(source)) return "";
  return std::move(source[location.line - 1]);
}

std::optional<SourceLocation> TreeView::Locate(std::string_view trace) const {
  std::size_t tried = 0;
  for (const std::string_view line : Lines(trace)) {
    const std::optional<SourceLocation> frame = ParseFrame(line);
    if (!frame) continue;
    if (++tried > kMaxFramesTried) break;
    const std::optional<fs::path> path = FindSource(frame->path);
    if (path) return SourceLocation{*path, frame->line};
  }
  return std::nullopt;
}

std::vector<std::string> TreeView::Source(const SourceLocation& location) const {
  const std::string content = Read(root_inside_ / location.path).value_or("");
  const std::vector<std::string_view> lines = Lines(content);
  return {lines.begin(), lines.end()};
}

}  // namespace faultline::runner
