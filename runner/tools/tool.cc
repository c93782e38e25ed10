#include "runner/tools/tool.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "common/text.h"

namespace faultline::runner {

std::string Launch::AddFile(const std::string& name, std::string_view content) {
  files[name] = content;
  return exchange_inside / name;
}

void Launch::RecordDisabledFeature(std::string_view feature, bool was_on) {
  if (was_on) adjustments.emplace(feature);
}

bool Launch::SettingsContain(CommandLine::Names names, std::string_view word) const {
  return std::ranges::any_of(tree.List(), [&](const std::string& file) {
    const auto begins_file = [&](std::string_view name) { return file.starts_with(name); };
    return std::ranges::any_of(names, begins_file) && Contains(tree.Read(file).value_or(""), word);
  });
}

std::string Launch::ExecutableName() const {
  const std::string name = executable.filename();
  return name.substr(0, name.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
}

bool Launch::ExecutableContains(std::string_view marker) const {
  // String constants come before the debug information, which is most of a large program.
  constexpr off_t kMaxScannedBytes = off_t{256} << 20;
  if (built_executable == nullptr) return false;
  std::string piece(std::size_t{1} << 20, '\0');
  const auto stride = static_cast<off_t>(piece.size() - marker.size());
  for (off_t offset = 0; offset < kMaxScannedBytes; offset += stride) {
    const ssize_t size = pread(built_executable->get(), piece.data(), piece.size(), offset);
    if (size <= 0) break;
    if (memmem(piece.data(), size, marker.data(), marker.size()) != nullptr) return true;
  }
  return false;
}

void Launch::RecordTestScript(const fs::path& path) {
  const std::optional<fs::path> script = tree.FromRoot(path);
  if (script && is_test_file(*script) && tree.Read(path)) test_script = *script;
}

absl::StatusOr<std::string> ToolArtifacts::Read(std::string_view name) const {
  const absl::StatusOr<Fd> fd = Open(exchange / name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  if (absl::IsNotFound(fd.status())) return absl::NotFoundError("it was not written");
  struct stat status{};
  if (!fd.ok() || fstat(fd->get(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return absl::FailedPreconditionError("it is not a regular file that can be read");
  }
  return ReadAll(*fd, kDefaultReadLimit);
}

}  // namespace faultline::runner
