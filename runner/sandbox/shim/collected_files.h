// The format in which the files that the runner collects from a sandbox, such as JUnit reports, are
// packed into one file.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::shim {

// The maximum size of the packed file.
inline constexpr std::size_t kMaxCollectedBytes = std::size_t{64} << 20;

// A view of one collected file.
struct CollectedFile {
  std::string_view path;
  std::string_view content;
};

// Encodes one file as its size in decimal, a space, its path, a NUL and its content. The packed
// file is the concatenation of these encodings.
std::string Pack(const CollectedFile& file);

// Decodes a packed file into views of `bytes`. Returns nullopt if it is malformed or truncated.
std::optional<std::vector<CollectedFile>> Unpack(std::string_view bytes);

}  // namespace faultline::shim
