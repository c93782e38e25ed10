// The console's static files, which web/ builds and the programs embed.
#pragma once

#include <string>
#include <string_view>

namespace faultline::coordinator {

struct ConsoleFile {
  std::string_view content;
  std::string type;
  std::string etag;
};

// Returns the file at the path. Any other path gets the HTML page, whose script chooses a view from
// the path.
const ConsoleFile& ConsoleFileAt(const std::string& path);

}  // namespace faultline::coordinator
