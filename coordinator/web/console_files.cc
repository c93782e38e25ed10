#include "coordinator/web/console_files.h"

#include <map>

#include "common/embedded_file.h"
#include "common/ids.h"

namespace faultline::coordinator {

extern "C" const EmbeddedFile kConsolePage;
extern "C" const EmbeddedFile kConsoleScript;
extern "C" const EmbeddedFile kConsoleStyle;
extern "C" const EmbeddedFile kConsoleIcon;

namespace {

ConsoleFile MakeConsoleFile(const EmbeddedFile& file, const std::string& type) {
  return {.content = file.bytes(), .type = type, .etag = '"' + Sha256(file.bytes()) + '"'};
}

}  // namespace

const ConsoleFile& ConsoleFileAt(const std::string& path) {
  static const std::map<std::string, ConsoleFile> files = {
      {"/", MakeConsoleFile(kConsolePage, "text/html; charset=utf-8")},
      {"/console.js", MakeConsoleFile(kConsoleScript, "text/javascript; charset=utf-8")},
      {"/console.css", MakeConsoleFile(kConsoleStyle, "text/css; charset=utf-8")},
      {"/icon.svg", MakeConsoleFile(kConsoleIcon, "image/svg+xml")},
  };
  return files.at(files.contains(path) ? path : "/");
}

}  // namespace faultline::coordinator
