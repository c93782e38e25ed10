// The console, as web/ builds it and the programs embed it.
#pragma once

#include <string>
#include <string_view>

namespace faultline::coordinator {

struct ConsoleFile {
  std::string_view content;
  std::string type;
  std::string etag;
};

// Any path that is no file's gets the page, which finds its view by that path.
const ConsoleFile& ConsoleFileAt(const std::string& path);

}  // namespace faultline::coordinator
