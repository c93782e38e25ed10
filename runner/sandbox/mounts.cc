#include "runner/sandbox/mounts.h"

#include <utility>

namespace faultline::runner {

Mount Mount::ReadOnly(fs::path outside, fs::path inside) {
  return {.kind = Kind::kReadOnly, .inside = std::move(inside), .outside = std::move(outside)};
}

Mount Mount::Writable(fs::path outside, fs::path inside) {
  return {.kind = Kind::kWritable, .inside = std::move(inside), .outside = std::move(outside)};
}

Mount Mount::Layered(std::vector<fs::path> layers, fs::path changes, fs::path inside) {
  return {.kind = Kind::kLayered,
          .inside = std::move(inside),
          .outside = std::move(changes),
          .layers = std::move(layers)};
}

Mount Mount::EmptyFolder(fs::path inside) {
  return {.kind = Kind::kEmptyFolder, .inside = std::move(inside)};
}

Mount Mount::File(std::string content, fs::path inside) {
  return {.kind = Kind::kFile, .inside = std::move(inside), .content = std::move(content)};
}

Mount Mount::Link(fs::path target, fs::path inside) {
  return {.kind = Kind::kLink, .inside = std::move(inside), .outside = std::move(target)};
}

bool IsWithin(const fs::path& path, const fs::path& folder) {
  const std::string& inner = path.native();
  const std::string& outer = folder.native();
  return !outer.empty() && inner.starts_with(outer) &&
         (inner.size() == outer.size() || outer.ends_with('/') || inner[outer.size()] == '/');
}

}  // namespace faultline::runner
