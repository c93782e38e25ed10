#include "runner/source/tree_store.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <optional>

#include "absl/strings/numbers.h"
#include "common/ids.h"
#include "common/text.h"

namespace faultline::runner {
namespace {

// In an entry.
constexpr const char* kFiles = "files";
constexpr const char* kRecord = "record";

struct Record {
  static std::optional<Record> Read(const fs::path& entry) {
    const std::string text = ReadFile(entry / kRecord).value_or("");
    const std::vector<std::string_view> lines = Split(text, '\n');
    Record record;
    if (lines.size() != 4 || !absl::SimpleAtoi(std::string(lines[1]), &record.paths)) {
      return std::nullopt;
    }
    record.serial = lines[0];
    record.name_beneath = lines[2];
    record.serial_beneath = lines[3];
    return record;
  }

  absl::Status Write(const fs::path& entry) const {
    return WriteFile(entry / kRecord,
                     fmt::format("{}\n{}\n{}\n{}", serial, paths, name_beneath, serial_beneath));
  }

  std::string serial;
  std::size_t paths = 0;
  // Empty for a whole tree.
  std::string name_beneath;
  std::string serial_beneath;
};

// Gives the folder and all in it the time of `model`.
absl::Status CopyTime(const fs::path& model, const fs::path& folder) {
  struct stat status{};
  if (stat(model.c_str(), &status) != 0) return SystemError("examine " + model.string());
  const std::array times = {status.st_mtim, status.st_mtim};
  const auto set = [&times](const fs::path& path) {
    if (utimensat(AT_FDCWD, path.c_str(), times.data(), AT_SYMLINK_NOFOLLOW) == 0) {
      return absl::OkStatus();
    }
    return SystemError("set the time of " + path.string());
  };
  RETURN_IF_ERROR(WalkFolder(folder, set));
  return set(folder);
}

}  // namespace

FolderStack FilesOf(const TreeLayers& layers) {
  FolderStack files;
  for (const TreeLayer& layer : layers) files.Push(layer.entry.folder / kFiles);
  return files;
}

// From the top down, which makes a layer more recently used than all that need it.
TreeLayers TreeStore::Find(const std::string& name) const {
  TreeLayers layers;
  Record above = {.name_beneath = name};
  while (!above.name_beneath.empty()) {
    std::optional<Cache::Entry> entry = cache_.Find(KeyOf(above.name_beneath, /*whole=*/true));
    if (!entry) entry = cache_.Find(KeyOf(above.name_beneath, /*whole=*/false));
    if (!entry) return {};
    std::optional<Record> record = Record::Read(entry->folder);
    if (!record || (!layers.empty() && record->serial != above.serial_beneath)) return {};
    layers.push_back({above.name_beneath, record->serial, record->paths, *std::move(entry)});
    above = *std::move(record);
  }
  std::ranges::reverse(layers);
  return layers;
}

absl::StatusOr<TreeLayers> TreeStore::Add(const std::string& name, const TreeLayers& beneath,
                                          const Write& write) const {
  const auto fill = [&](const fs::path& entry) -> absl::Status {
    Record record = {.serial = RandomHex(8)};
    if (!beneath.empty()) {
      record.name_beneath = beneath.back().name;
      record.serial_beneath = beneath.back().serial;
    }
    RETURN_IF_ERROR(MakeFolders(entry / kFiles));
    ASSIGN_OR_RETURN(record.paths, write(entry / kFiles));
    const fs::path& bottom = beneath.empty() ? entry : beneath.front().entry.folder;
    RETURN_IF_ERROR(CopyTime(bottom / kFiles, entry / kFiles));
    return record.Write(entry);
  };
  ASSIGN_OR_RETURN(const Cache::Entry held,
                   cache_.Get(KeyOf(name, beneath.empty()), task_.stop, fill));
  TreeLayers layers = Find(name);
  if (!layers.empty()) return layers;
  if (beneath.empty()) return Fault("a cached tree is damaged; delete {}", held.folder.string());
  return absl::NotFoundError("a tree has lost the layers beneath it");
}

Cache::Key TreeStore::KeyOf(const std::string& name, bool whole) const {
  return {task_.tenant, whole ? "tree" : "changes", fmt::format("{}\n{}", scope_, name)};
}

}  // namespace faultline::runner
