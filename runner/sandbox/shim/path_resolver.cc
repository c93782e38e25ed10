#include "runner/sandbox/shim/path_resolver.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string_view>

#include "runner/sandbox/shim/descriptor.h"
#include "runner/sandbox/shim/link_reader.h"

namespace faultline::shim {
namespace {

// The kernel follows at most this many symlinks in a path.
constexpr std::size_t kMaxLinks = 40;

// Returns zero or an errno. The errno is ELOOP if the path contains a symlink.
int OpenWithoutLinks(const std::string& path, bool follow_last_link) {
  const open_how how = {.flags = static_cast<__u64>(O_PATH | (follow_last_link ? 0 : O_NOFOLLOW)),
                        .resolve = RESOLVE_NO_SYMLINKS};
  const Descriptor file(syscall(SYS_openat2, AT_FDCWD, path.c_str(), &how, sizeof how));
  return file.valid() ? 0 : errno;
}

// Removes and returns the first component of `rest`. Returns an empty string if there is none.
std::string TakeName(std::string& rest) {
  const std::size_t start = std::min(rest.find_first_not_of('/'), rest.size());
  const std::size_t end = std::min(rest.find('/', start), rest.size());
  std::string name = rest.substr(start, end - start);
  rest.erase(0, end);
  return name;
}

void RemoveLastName(std::string& path) {
  if (!path.empty()) path.erase(path.rfind('/'));
}

bool IsNormal(std::string_view path) {
  return path.find("//") == std::string_view::npos && path.find("/./") == std::string_view::npos &&
         path.find("/../") == std::string_view::npos && !path.ends_with('/') &&
         !path.ends_with('.');
}

ResolvedPath ResolveNameByName(LinkReader& links, std::string rest, pid_t thread,
                               bool follow_last_link) {
  ResolvedPath resolved = {.exists = true};
  std::string& path = resolved.path;
  for (std::string name; !(name = TakeName(rest)).empty();) {
    if (name == ".") continue;
    if (name == "..") {
      // The kernel fails at `missing/..`, so the result is the missing path.
      if (!resolved.exists) break;
      RemoveLastName(path);
      continue;
    }
    if (path == "/proc" && (name == "self" || name == "thread-self")) name = std::to_string(thread);
    path.append("/").append(name);
    if (!resolved.exists) continue;

    const auto& [exists, target] = links.Read(path);
    resolved.exists = exists;
    if (!target.empty() && (follow_last_link || !rest.empty()) &&
        resolved.links.size() < kMaxLinks) {
      resolved.links.push_back(path);
      rest.insert(0, target);
      RemoveLastName(path);
      if (target[0] == '/') path.clear();
    }
  }
  if (path.empty()) path = "/";
  return resolved;
}

}  // namespace

ResolvedPath ResolvePath(const std::string& path, pid_t thread, bool follow_last_link) {
  // One static cache is safe, since the sandbox's mounts never change and this program has one
  // thread.
  static LinkReader links;
  // Most paths contain no symlink or dot, and one system call confirms that. A path on a read-only
  // mount skips even that call, because `links` caches its components.
  if (links.MayChange(path) && IsNormal(path)) {
    const int error = OpenWithoutLinks(path, follow_last_link);
    if (error == 0 || error == ENOENT || error == ENOTDIR) {
      return {.path = path, .exists = error == 0};
    }
  }
  return ResolveNameByName(links, path, thread, follow_last_link);
}

bool CanResolvePaths() {
  return OpenWithoutLinks("/", /*follow_last_link=*/true) == 0;
}

}  // namespace faultline::shim
