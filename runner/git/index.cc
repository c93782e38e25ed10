// The format is version 2 of gitformat-index(5). This code reads only indexes that it wrote itself.
#include "runner/git/index.h"

#include <fcntl.h>
#include <openssl/evp.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <string_view>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "runner/git/digest.h"

namespace faultline::git {
namespace {

constexpr std::size_t kCountAt = 8;
constexpr std::size_t kHeaderBytes = 12;
constexpr std::size_t kChecksumBytes = 20;
// The offset of the path within an entry.
constexpr std::size_t kPathAt = 62;

template <typename Number>
std::string BigEndian(Number number) {
  std::string bytes;
  for (int shift = 8 * (sizeof number - 1); shift >= 0; shift -= 8) {
    bytes += static_cast<char>(number >> shift);
  }
  return bytes;
}

uint32_t EntryCount(std::string_view index) {
  uint32_t count = 0;
  for (const unsigned char byte : index.substr(kCountAt, sizeof count)) count = count << 8 | byte;
  return count;
}

// Returns the path of the first entry in `entries`.
std::string_view FirstPath(std::string_view entries) {
  const std::string_view rest = entries.substr(kPathAt);
  return rest.substr(0, rest.find('\0'));
}

// Returns the size of an entry, which is padded with one to eight NULs.
std::size_t EntryBytes(std::string_view path) {
  return (kPathAt + path.size() + 8) / 8 * 8;
}

std::string EncodeEntry(const std::string& path, const IndexEntry& file) {
  constexpr std::size_t kMaxCountedPath = 0xfff;
  const timespec time = absl::ToTimespec(file.time);
  // The change time, device, inode, owner and group are zero, since they differ between the host
  // and a sandbox. The checkout's git is configured to ignore them.
  std::string encoded(8, '\0');
  encoded += BigEndian<uint32_t>(time.tv_sec) + BigEndian<uint32_t>(time.tv_nsec);
  encoded.append(8, '\0');
  encoded += BigEndian(static_cast<uint32_t>(file.entry.mode));
  encoded.append(8, '\0');
  encoded += BigEndian<uint32_t>(file.size);
  encoded += absl::HexStringToBytes(file.entry.id);
  encoded += BigEndian<uint16_t>(std::min(path.size(), kMaxCountedPath));
  encoded += path;
  encoded.resize(EntryBytes(path));
  return encoded;
}

// Removes and returns the entries that sort before `path`.
std::string_view TakeEntriesBefore(std::string_view& entries, std::string_view path) {
  std::size_t bytes = 0;
  while (bytes < entries.size()) {
    const std::string_view next = FirstPath(entries.substr(bytes));
    if (next >= path) break;
    bytes += EntryBytes(next);
  }
  const std::string_view taken = entries.substr(0, bytes);
  entries.remove_prefix(bytes);
  return taken;
}

absl::Status WriteUpdated(std::string_view entries, uint32_t count, const IndexUpdates& updates,
                          const fs::path& file) {
  // Each pair is a view of unchanged entries, which are not copied, and the new entries that follow
  // them.
  std::deque<std::pair<std::string_view, std::string>> kept_then_new(1);
  for (const auto& [path, update] : updates) {
    if (const std::string_view kept = TakeEntriesBefore(entries, path); !kept.empty()) {
      kept_then_new.emplace_back(kept, "");
    }
    if (!entries.empty() && FirstPath(entries) == path) {
      entries.remove_prefix(EntryBytes(path));
      --count;
    }
    if (update) {
      kept_then_new.back().second += EncodeEntry(path, *update);
      ++count;
    }
  }

  ASSIGN_OR_RETURN(const Fd output, Open(file, O_WRONLY | O_CREAT | O_EXCL));
  Digest checksum(EVP_sha1());
  const auto append = [&](std::string_view bytes) {
    checksum.Add(bytes);
    return WriteAll(output, bytes);
  };
  RETURN_IF_ERROR(append("DIRC" + BigEndian<uint32_t>(2) + BigEndian(count)));
  for (const auto& [kept, added] : kept_then_new) {
    RETURN_IF_ERROR(append(kept));
    RETURN_IF_ERROR(append(added));
  }
  RETURN_IF_ERROR(append(entries));
  return WriteAll(output, checksum.Finish());
}

}  // namespace

absl::Status WriteIndex(const runner::FolderStack& beneath, const IndexUpdates& updates,
                        const fs::path& git_folder) {
  if (beneath.layers().empty()) return WriteUpdated("", 0, updates, git_folder / "index");

  const runner::FolderStack::Item file = beneath.Find("index");
  if (!file.exists()) return Fault("a cached tree has lost its .git/index");
  ASSIGN_OR_RETURN(const Fd input, Open(file.on_host(), O_RDONLY));
  const std::size_t size = lseek(input.get(), 0, SEEK_END);
  if (size < kHeaderBytes + kChecksumBytes) return Fault("a cached tree's index is damaged");
  void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED | MAP_POPULATE, input.get(), 0);
  if (start == MAP_FAILED) return SystemError("read " + file.on_host().string());
  const absl::Cleanup unmap = [&] { munmap(start, size); };

  const std::string_view earlier(static_cast<const char*>(start), size - kChecksumBytes);
  return WriteUpdated(earlier.substr(kHeaderBytes), EntryCount(earlier), updates,
                      git_folder / "index");
}

}  // namespace faultline::git
