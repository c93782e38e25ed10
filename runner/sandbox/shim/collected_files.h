// How the files that a sandbox collects are packed into one.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::shim {

// Of the packed file.
inline constexpr std::size_t kMaxCollectedBytes = std::size_t{64} << 20;

struct CollectedFile {
  std::string_view path;
  std::string_view content;
};

// Files are packed by joining what this gives for each.
std::string Pack(const CollectedFile& file);

// The views point into `bytes`. Nothing if those are not whole files.
std::optional<std::vector<CollectedFile>> Unpack(std::string_view bytes);

}  // namespace faultline::shim
