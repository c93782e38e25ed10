#include "runner/sandbox/shim/caller.h"

#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <utility>

namespace faultline::shim {
namespace {

// Strings are read in aligned blocks of this size, so that no read crosses into an unmapped page.
constexpr std::size_t kStringBlockBytes = 1024;
// The kernel's limits for one argument of an exec, and for all of them.
constexpr std::size_t kMaxArgumentBytes = 128 << 10;
constexpr std::size_t kMaxArgvBytes = 6 << 20;

}  // namespace

std::string ProcPath(pid_t id, std::string_view entry) {
  return ("/proc/" + std::to_string(id) + "/").append(entry);
}

// `call_.path` and `call_.folder` are the positions of the call's path and directory descriptor
// among its arguments. An empty path refers to the descriptor's own file, as with AT_EMPTY_PATH.
std::optional<std::string> Caller::Path() {
  std::optional<std::string> path =
      call_.path == ObservedCall::kNone ? "" : ReadString(argument(call_.path), PATH_MAX);
  if (!path || path->starts_with('/')) return path;

  const int folder =
      call_.folder == ObservedCall::kNone ? AT_FDCWD : static_cast<int>(argument(call_.folder));
  if (folder == AT_FDCWD && path->empty()) return std::nullopt;
  std::optional<std::string> base =
      folder == AT_FDCWD ? WorkingDirectory() : ReadProcLink("fd/" + std::to_string(folder));
  if (!base || path->empty()) return base;
  if (!base->ends_with('/')) base->push_back('/');
  return base->append(*path);
}

std::optional<std::string> Caller::WorkingDirectory() {
  return ReadProcLink("cwd");
}

uint64_t Caller::Flags() {
  if (call_.flags == ObservedCall::kNone) return 0;
  if (call_.kind != ObservedCall::Kind::kOpenWithStruct) return argument(call_.flags);
  // The flags are the first field of struct open_how.
  return Read<uint64_t>(argument(call_.flags)).value_or(0);
}

std::optional<std::vector<std::string>> Caller::Argv() {
  std::vector<std::string> argv;
  std::size_t bytes = 0;
  // In both execve and execveat, the argv array is the argument after the path.
  for (uint64_t slot = argument(call_.path + 1); slot != 0; slot += sizeof(uint64_t)) {
    const std::optional<uint64_t> address = Read<uint64_t>(slot);
    if (!address) return std::nullopt;
    if (*address == 0) break;
    std::optional<std::string> word = ReadString(*address, kMaxArgumentBytes);
    if (!word) return std::nullopt;
    bytes += word->size() + 1 + sizeof(uint64_t);
    if (bytes > kMaxArgvBytes) return std::nullopt;
    argv.push_back(*std::move(word));
  }
  return argv;
}

bool Caller::ReadMemory(uint64_t address, void* into, std::size_t size) {
  const iovec local = {.iov_base = into, .iov_len = size};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is another process's.
  const iovec remote = {.iov_base = reinterpret_cast<void*>(address), .iov_len = size};
  const ssize_t copied = process_vm_readv(thread_, &local, 1, &remote, 1, 0);
  denied_ |= copied < 0 && errno != EFAULT && errno != ESRCH;
  return copied == static_cast<ssize_t>(size);
}

std::optional<std::string> Caller::ReadString(uint64_t address, std::size_t max_bytes) {
  std::string text;
  std::array<char, kStringBlockBytes> block;
  while (text.size() < max_bytes) {
    const std::size_t size = block.size() - address % block.size();
    if (!ReadMemory(address, block.data(), size)) return std::nullopt;
    const std::string_view part(block.data(), size);
    const std::size_t end = part.find('\0');
    text.append(part.substr(0, end));
    if (end != std::string_view::npos && text.size() < max_bytes) return text;
    address += size;
  }
  return std::nullopt;
}

std::optional<std::string> Caller::ReadProcLink(std::string_view entry) {
  std::array<char, PATH_MAX> target;
  const ssize_t size = readlink(ProcPath(thread_, entry).c_str(), target.data(), target.size());
  denied_ |= size < 0 && errno != ENOENT && errno != ESRCH;
  // Pipes and sockets have symlink targets that are not paths.
  if (size <= 0 || target[0] != '/') return std::nullopt;
  return std::string(target.data(), size);
}

}  // namespace faultline::shim
