#include "runner/execution/host_mounts.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <string>
#include <utility>

#include "common/text.h"
#include "runner/ecosystems/aspects/manifests.h"
#include "runner/ecosystems/hosts.h"

namespace faultline::runner {
namespace {

// Version managers such as asdf and mise install into these folders, beside `shims`.
constexpr std::array kVersionManagerFolders = {"versions", "installs"};
// Programs look for their libraries in these folders, beside `bin`.
constexpr std::array kLibraryFolderNames = {"lib", "lib64", "libexec", "Cellar"};

// These folders are shared by everything on a host, so they are never mounted whole.
constexpr std::array kSharedFolders = {"/tmp", "/var/tmp", "/etc", "/run", "/home", "/opt"};

// Bounds the programs taken from a PATH entry that also holds other files. Each costs a mount.
constexpr std::size_t kMaxLoosePrograms = 64;

fs::path RealPath(const fs::path& path) {
  std::error_code missing;
  return fs::canonical(path, missing);
}

bool IsProgram(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

bool HoldsOnlyPrograms(const fs::path& folder) {
  const fs::path name = folder.filename();
  return name == "bin" || name == "sbin" || name == "shims" || name == ".bin";
}

// Returns whether the sandbox provides this path itself.
bool IsReserved(const fs::path& path) {
  return path == "/tmp" || path == "/var/tmp" || IsWithin(path, "/proc") ||
         IsWithin(path, "/sys") || IsWithin(path, "/dev") || IsWithin(path, "/faultline");
}

bool HasAny(const fs::path& folder, const auto& names) {
  return std::ranges::any_of(names, [&](const char* name) { return Exists(folder / name); });
}

// Returns the outermost library folder that contains the file, or an empty path.
fs::path EnclosingLibraryFolder(const fs::path& file) {
  fs::path folder;
  for (const fs::path& part : file) {
    folder /= part;
    if (IsListed(part.native(), &HostConventions::library_folders)) return folder;
  }
  return {};
}

fs::path InterpreterOf(const fs::path& script) {
  std::array<char, 256> start{};
  std::ifstream(script).read(start.data(), start.size() - 1);
  const std::string_view line = FirstLine(start.data());
  return line.starts_with("#!") ? Split(Trim(line.substr(2)), ' ').front() : "";
}

}  // namespace

std::map<fs::path, std::string> ReplacedFiles(const fs::path& prefix) {
  std::map<fs::path, std::string> files;
  for (const HostConventions* host : AllHostConventions()) {
    for (const auto& [name, content] : host->replaced_files) {
      std::error_code ignored;
      if (fs::is_regular_file(prefix / name, ignored)) files[prefix / name] = content;
    }
  }
  return files;
}

HostMounts::HostMounts(const fs::path& home, fs::path working_copy, const fs::path& cache)
    : home_(RealPath(home)), working_copy_(std::move(working_copy)), cache_(RealPath(cache)) {
  // A system account's home may be a folder such as /usr/sbin, which holds no private files.
  if (HoldsOnlyPrograms(home_) || home_ == "/" || home_ == "/usr") home_.clear();
}

void HostMounts::Add(const fs::path& path) {
  const fs::path real = ResolveAndRecordLinks(path);
  if (!real.empty() && CanAdd(real)) visible_.insert(real);
}

void HostMounts::AddProgram(const fs::path& path) {
  if (!path.is_absolute() || !IsProgram(path) || !programs_.insert(path).second) return;
  const fs::path real = ResolveAndRecordLinks(path);
  // A virtual environment's interpreter is a symlink. It needs both the environment that holds the
  // link and the installation that the link points into.
  for (const fs::path& folder : {RealPath(path.parent_path()), real.parent_path()}) {
    if (HoldsOnlyPrograms(folder)) AddInstallation(folder);
  }
  Add(EnclosingLibraryFolder(real));
  // Software in /opt usually keeps its other files beside the program, so add its whole folder.
  Add(IsWithin(real, "/opt") && !IsTooBroad(real.parent_path()) ? real.parent_path() : real);
  AddProgram(InterpreterOf(real));
}

void HostMounts::AddPathEntry(const fs::path& folder) {
  const fs::path real = ResolveAndRecordLinks(folder);
  if (real.empty() || IsWithin(real, working_copy_)) return;
  if (HoldsOnlyPrograms(real) || IsVisible(real)) return AddInstallation(real);

  std::vector<fs::path> programs = EntriesOf(real);
  std::erase_if(programs, [](const fs::path& path) { return !IsProgram(path); });
  programs.resize(std::min(programs.size(), kMaxLoosePrograms));
  for (const fs::path& program : programs) AddProgram(program);
}

void HostMounts::AddPackage(const fs::path& folder, const std::vector<fs::path>& hidden) {
  Add(folder);
  Add(EnclosingLibraryFolder(RealPath(folder)));
  for (const fs::path& path : hidden) hidden_.insert(RealPath(path));
}

void HostMounts::AddProgramsIn(const fs::path& folder) {
  // /usr holds many programs, and only its symlinks can lead outside it, so the others are skipped.
  const bool system = IsWithin(folder, "/usr");
  std::error_code error;
  for (fs::directory_iterator it(folder, error), end; !error && it != end; it.increment(error)) {
    std::error_code ignored;
    if (!system || (it->is_symlink(ignored) && !IsWithin(RealPath(*it), "/usr"))) AddProgram(*it);
  }
}

void HostMounts::AddInstallation(const fs::path& programs) {
  if (IsWithin(programs, working_copy_) || !installations_.insert(programs).second) return;
  const fs::path prefix = programs.parent_path();
  const bool is_version_manager =
      programs.filename() == "shims" && HasAny(prefix, kVersionManagerFolders);
  if (is_version_manager || HasMarker(prefix, &HostConventions::dedicated_prefix_markers)) {
    Add(prefix);
  }
  if (is_version_manager) {
    for (const fs::path& version : EntriesOf(prefix / "versions")) {
      // A version's folder may be a symlink to somewhere else, so add each one. Also list it in
      // `installations_`, so that Mounts hides its credential files.
      Add(version);
      installations_.insert(RealPath(version) / "bin");
    }
  }

  Add(programs);
  if (!IsTooBroad(prefix) || HasMarker(prefix, &HostConventions::environment_markers)) {
    for (const char* name : kLibraryFolderNames) Add(prefix / name);
    for (const std::string_view name : AllNames(&HostConventions::environment_markers)) {
      Add(prefix / name);
    }
  }
  // Skip the prefix ~/.local, since ~/.local/share holds the data of all applications.
  if (!IsTooBroad(prefix) && Exists(prefix / "lib") && prefix.filename() != ".local") {
    Add(prefix / "include");
    Add(prefix / "share");
  }
  AddProgramsIn(programs);
  AddBaseOf(prefix);
}

void HostMounts::AddBaseOf(const fs::path& prefix) {
  for (const HostConventions* host : AllHostConventions()) {
    if (host->find_base_installation == nullptr) continue;
    const BaseInstallation base = host->find_base_installation(prefix);
    AddProgram(base.program);
    AddPathEntry(base.bin);
  }
}

std::vector<Mount> HostMounts::Mounts() const {
  std::vector<Mount> mounts;
  for (const fs::path& path : visible_) {
    // An upgrade of the host may have removed the path since it was added.
    if (!IsVisible(path.parent_path()) && Exists(path))
      mounts.push_back(Mount::ReadOnly(path, path));
  }
  for (const auto& [link, target] : links_) {
    if (!IsVisible(link) && !IsReserved(link)) mounts.push_back(Mount::Link(target, link));
  }

  std::map<fs::path, std::string> replaced;
  for (const fs::path& programs : installations_) {
    for (const auto& [file, content] : ReplacedFiles(programs.parent_path())) {
      replaced[RealPath(file)] = content;
    }
  }
  for (const fs::path& path : hidden_) replaced.emplace(path, "");
  for (const auto& [path, content] : replaced) {
    if (!IsVisible(path) || IsWithin(path, working_copy_)) continue;
    mounts.push_back(Exists(path / ".") ? Mount::EmptyFolder(path) : Mount::File(content, path));
  }
  for (const fs::path& folder : {home_, cache_}) {
    if (IsVisible(folder) && !IsWithin(folder, working_copy_)) {
      mounts.push_back(Mount::EmptyFolder(folder));
    }
  }
  return mounts;
}

fs::path HostMounts::ResolveAndRecordLinks(const fs::path& path) {
  if (!path.is_absolute() || !Exists(path)) return {};
  fs::path real = "/";
  for (const fs::path& part : path.relative_path()) {
    if (part.empty() || part == ".") continue;
    real = part == ".." ? real.parent_path() : real / part;
    std::error_code no_link;
    const fs::path target = fs::read_symlink(real, no_link);
    if (no_link) continue;
    links_[real] = target;
    real = ResolveAndRecordLinks(real.parent_path() / target);
    if (real.empty()) break;
  }
  return real;
}

bool HostMounts::IsVisible(const fs::path& real) const {
  return IsWithin(real, working_copy_) || std::ranges::any_of(visible_, [&](const fs::path& shown) {
           // The home folder stays hidden even if a mounted folder contains it.
           const bool hidden = IsWithin(home_, shown) && IsWithin(real, home_) && real != home_;
           return IsWithin(real, shown) && !hidden;
         });
}

bool HostMounts::IsTooBroad(const fs::path& real) const {
  if (real == "/usr") return false;
  return IsWithin(home_, real) || IsWithin(working_copy_, real) || IsWithin(real, cache_) ||
         std::ranges::any_of(kSharedFolders,
                             [&](const char* all) { return IsWithin(all, real); }) ||
         IsReserved(real);
}

}  // namespace faultline::runner
