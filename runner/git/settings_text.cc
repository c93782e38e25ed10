#include "runner/git/settings_text.h"

#include <re2/re2.h>
#include <sys/mman.h>

#include "runner/git/libgit2.h"

namespace faultline::git {

// The text goes through a file in memory, since libgit2 1.5 reads settings only from a path.
absl::StatusOr<Fd> OpenSettingsText(git_config** config, std::string_view text) {
  Initialize();
  Fd file(memfd_create("git-settings", MFD_CLOEXEC));
  if (!file.valid()) return SystemError("create a file in memory");
  RETURN_IF_ERROR(WriteAll(file, text));
  const std::string path = fmt::format("/proc/self/fd/{}", file.get());
  RETURN_IF_ERROR(Check(git_config_open_ondisk(config, path.c_str()), "read settings"));
  return file;
}

std::string ReadSettingFromText(std::string_view text, const std::string& name) {
  static const RE2 kInclude(R"((?i)\[\s*include)", RE2::Latin1);
  if (RE2::PartialMatch(text, kInclude)) return "";
  Owned<git_config, git_config_free> config;
  const absl::StatusOr<Fd> file = OpenSettingsText(config.out(), text);
  Buffer value;
  const bool found =
      file.ok() && git_config_get_string_buf(value.out(), config.get(), name.c_str()) == 0;
  return found ? value.str() : "";
}

}  // namespace faultline::git
