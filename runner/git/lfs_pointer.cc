#include "runner/git/lfs_pointer.h"

#include <re2/re2.h>

#include <fstream>

#include "absl/strings/escaping.h"
#include "runner/git/digest.h"

namespace faultline::git {

bool LfsPointer::Matches(const fs::path& file) const {
  constexpr std::size_t kBufferBytes = 64 << 10;
  std::error_code error;
  if (fs::file_size(file, error) != size || error) return false;

  std::ifstream input(file, std::ios::binary);
  std::string buffer(kBufferBytes, '\0');
  Digest digest(EVP_sha256());
  while (input.read(buffer.data(), kBufferBytes).gcount() > 0) {
    digest.Add(std::string_view(buffer).substr(0, input.gcount()));
  }
  return absl::BytesToHexString(digest.Finish()) == oid;
}

absl::StatusOr<std::optional<LfsPointer>> ReadLfsPointer(const Repository& repository,
                                                         const Entry& entry) {
  constexpr std::size_t kMaxPointerBytes = 1024;
  static const RE2 kPointer(R"(version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n)"
                            R"((?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize (\d+)\s*)",
                            RE2::Latin1);
  if (!entry.is_file()) return std::nullopt;
  ASSIGN_OR_RETURN(const std::size_t size, repository.SizeOf(entry.id));
  if (size > kMaxPointerBytes) return std::nullopt;
  ASSIGN_OR_RETURN(const std::string text, repository.ReadBlob(entry.id));
  LfsPointer pointer;
  if (!RE2::FullMatch(text, kPointer, &pointer.oid, &pointer.size)) return std::nullopt;
  return pointer;
}

}  // namespace faultline::git
