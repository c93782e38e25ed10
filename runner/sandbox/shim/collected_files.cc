#include "runner/sandbox/shim/collected_files.h"

#include <charconv>

namespace faultline::shim {

std::string Pack(const CollectedFile& file) {
  std::string packed = std::to_string(file.content.size()) + " ";
  packed.append(file.path).push_back('\0');
  return packed.append(file.content);
}

std::optional<std::vector<CollectedFile>> Unpack(std::string_view bytes) {
  std::vector<CollectedFile> files;
  while (!bytes.empty()) {
    const std::size_t space = bytes.find(' ');
    const std::size_t end = bytes.find('\0', space);
    const std::string_view digits = bytes.substr(0, space);
    std::size_t size = 0;
    if (end == std::string_view::npos ||
        std::from_chars(digits.data(), digits.data() + digits.size(), size).ec != std::errc() ||
        size > bytes.size() - end - 1) {
      return std::nullopt;
    }
    files.push_back({bytes.substr(space + 1, end - space - 1), bytes.substr(end + 1, size)});
    bytes.remove_prefix(end + 1 + size);
  }
  return files;
}

}  // namespace faultline::shim
