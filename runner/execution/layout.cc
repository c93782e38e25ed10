#include "runner/execution/layout.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

#include "common/ids.h"
#include "runner/execution/exposure.h"
#include "runner/sandbox/folders.h"
#include "runner/sandbox/spec.h"

namespace faultline::runner {
namespace {

// Where tools keep what they compiled from the working copy's own sources.
constexpr std::array kBuildOutputInNodeModules = {".cache", ".vite", ".tmp"};

fs::path VolumeIn(const fs::path& layer, const fs::path& inside) {
  return layer / Sha256(inside.native()).substr(0, 16);
}

fs::path Changes(const fs::path& scratch) {
  return scratch / "changes";
}

fs::file_type TypeOf(const fs::path& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type();
}

}  // namespace

Layout::Layout(std::vector<Mount> toolchain, fs::path tree_inside, bool overlays)
    : tree_inside_(std::move(tree_inside)),
      overlays_(overlays),
      fixed_(std::move(toolchain)),
      volumes_{{tree_inside_, {}}, {kHomeInside, {}}} {}

void Layout::AddCache(const PackageCache& cache, bool writable) {
  const fs::path inside = kHomeInside / cache.in_home;
  if (writable) {
    volumes_[inside] = {cache.outside};
  } else if (!cache.useless_if_read_only) {
    fixed_.push_back(Mount::ReadOnly(cache.outside, inside));
  }
}

void Layout::AddCheckout(const Checkout& checkout) {
  volumes_[tree_inside_].push_back(checkout.folder);
  for (const auto& [outside, inside] : checkout.object_folders) {
    fixed_.push_back(Mount::ReadOnly(outside, inside));
  }
}

void Layout::Borrow(const fs::path& relative) {
  const fs::path path = tree_inside_ / relative;
  // Asked for by name, it is no longer hidden.
  std::erase_if(fixed_, [&](const Mount& mount) { return mount.inside == path; });
  const auto holds_it = [&](const fs::path& earlier) { return IsWithin(relative, earlier); };
  if (TreeHas(relative) || std::ranges::any_of(borrowed_, holds_it)) return;

  borrowed_.push_back(relative);
  if (TypeOf(path) != fs::file_type::directory) return borrowed_files_.push_back(relative);
  volumes_[path] = {path};
  for (const fs::path& file : CredentialFiles(path)) fixed_.push_back(Mount::File("", file));
  if (relative.filename() != "node_modules") return;
  for (const char* name : kBuildOutputInNodeModules) {
    if (Exists(path / name)) fixed_.push_back(Mount::EmptyFolder(path / name));
  }
}

void Layout::AddLayer(const fs::path& layer) {
  for (auto& [inside, layers] : volumes_) {
    // Without overlays, a layer is a whole copy.
    if (!overlays_) layers.clear();
    if (Exists(VolumeIn(layer, inside))) layers.push_back(VolumeIn(layer, inside));
  }
}

// True too if a file or a link is on the way there.
bool Layout::TreeHas(const fs::path& relative) const {
  return std::ranges::any_of(volumes_.at(tree_inside_), [&](fs::path path) {
    for (const fs::path& part : relative) {
      const fs::file_type type = TypeOf(path /= part);
      if (type != fs::file_type::directory) return type != fs::file_type::not_found;
    }
    return true;
  });
}

std::string Layout::Shape() const {
  std::string shape = overlays_ ? "overlays" : "copies";
  for (const auto& [inside, layers] : volumes_) shape += '\0' + inside.native();
  return shape;
}

absl::StatusOr<std::vector<Mount>> Layout::Mounts(const fs::path& scratch) const {
  const fs::path copies = scratch / "borrowed";
  for (const fs::path& file : borrowed_files_) {
    RETURN_IF_ERROR(MakeFolders((copies / file).parent_path()));
    RETURN_IF_ERROR(CopyOver(tree_inside_ / file, copies / file));
  }

  std::vector<Mount> mounts = fixed_;
  for (auto [inside, layers] : volumes_) {
    if (inside == tree_inside_ && !borrowed_files_.empty()) layers.insert(layers.begin(), copies);
    mounts.push_back(Mount::Layered(std::move(layers), VolumeIn(Changes(scratch), inside), inside));
  }
  return mounts;
}

fs::path Layout::TreeChanges(const fs::path& scratch) const {
  return VolumeIn(Changes(scratch), tree_inside_);
}

absl::Status Layout::KeepChanges(const fs::path& scratch, const fs::path& layer) const {
  // An unchanged volume needs no layer, and each layer slows every run a little.
  for (const auto& [inside, layers] : volumes_) rmdir(VolumeIn(Changes(scratch), inside).c_str());
  if (rename(Changes(scratch).c_str(), layer.c_str()) == 0) return absl::OkStatus();
  return SystemError("keep a layer in " + layer.string());
}

}  // namespace faultline::runner
