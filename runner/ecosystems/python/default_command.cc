#include "runner/ecosystems/python/default_command.h"

#include "common/process.h"
#include "common/text.h"

namespace faultline::runner::python {

std::string FindPython(const fs::path& root) {
  for (const char* environment : {".venv", "venv"}) {
    if (const fs::path python = root / environment / "bin/python"; Exists(python)) return python;
  }
  const std::string path = GetEnv("PATH");
  for (const std::string_view folder : Split(path, ':')) {
    const absl::StatusOr<std::string> script = ReadFile(fs::path(folder) / "pytest");
    if (!script.ok()) continue;
    // Use the script's interpreter only if it is a Python. A version manager's `pytest` is a shell
    // wrapper, but it has a `python3` wrapper beside it, so the fallback below works.
    if (!script->starts_with("#!/")) break;
    const fs::path interpreter = Trim(FirstLine(*script).substr(2));
    if (interpreter.filename().string().starts_with("python") && Exists(interpreter)) {
      return interpreter;
    }
    break;
  }
  return "python3";
}

std::vector<std::string> PytestCommand(const std::string& python) {
  // Do not resolve symlinks: a virtual environment's Python is a symlink, and works only by that
  // path.
  std::error_code ignored;
  const fs::path program =
      Contains(python, "/") ? fs::absolute(python, ignored).lexically_normal() : fs::path(python);
  return {program, "-m", "pytest"};
}

}  // namespace faultline::runner::python
