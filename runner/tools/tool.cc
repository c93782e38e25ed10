#include "runner/tools/tool.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "common/text.h"

namespace faultline::runner {

std::string Launch::Provide(const std::string& name, std::string_view content) {
  files[name] = content;
  return exchange_inside / name;
}

void Launch::TurnedOff(std::string_view feature, bool was_on) {
  if (was_on) adjustments.emplace(feature);
}

bool Launch::SettingsMention(CommandLine::Names names, std::string_view word) const {
  return std::ranges::any_of(tree.List(), [&](const std::string& file) {
    const auto begins_file = [&](std::string_view name) { return file.starts_with(name); };
    return std::ranges::any_of(names, begins_file) && Contains(tree.Read(file).value_or(""), word);
  });
}

absl::StatusOr<std::string> Remains::Read(std::string_view name) const {
  const absl::StatusOr<Fd> fd = Open(exchange / name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  if (absl::IsNotFound(fd.status())) return absl::NotFoundError("it was not written");
  struct stat status{};
  if (!fd.ok() || fstat(fd->get(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return absl::FailedPreconditionError("it is not a regular file that can be read");
  }
  return ReadAll(*fd, kDefaultReadLimit);
}

}  // namespace faultline::runner
