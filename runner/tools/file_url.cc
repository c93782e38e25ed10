#include "runner/tools/file_url.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"

namespace faultline::runner {

std::string PathOfFileUrl(std::string_view url) {
  constexpr std::string_view kScheme = "file://";
  if (!url.starts_with(kScheme)) return "";
  url.remove_prefix(kScheme.size());
  url = url.substr(0, url.find('?'));

  std::string path;
  while (!url.empty()) {
    const bool is_escape = url.size() >= 3 && url[0] == '%' && absl::ascii_isxdigit(url[1]) &&
                           absl::ascii_isxdigit(url[2]);
    path +=
        is_escape ? absl::HexStringToBytes(std::string(url.substr(1, 2))) : std::string(1, url[0]);
    url.remove_prefix(is_escape ? 3 : 1);
  }
  return path;
}

}  // namespace faultline::runner
