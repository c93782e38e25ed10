#include "runner/sandbox/shim/executable.h"

#include <elf.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstddef>
#include <cstring>
#include <optional>
#include <string_view>

#include "runner/sandbox/shim/caller.h"
#include "runner/sandbox/shim/descriptor.h"

namespace faultline::shim {
namespace {

// An exec opens at most a script, four levels of interpreters and the dynamic loader.
constexpr std::size_t kMaxExecutedFiles = 6;
constexpr std::size_t kHeadBytes = 4096;

template <typename Struct>
std::optional<Struct> StructAt(std::string_view bytes, std::size_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Struct)) return std::nullopt;
  Struct value{};
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

// The next three functions return the file's interpreter, an empty string if none is found, or
// nullopt if the file cannot be executed.
std::optional<std::string> ScriptInterpreter(std::string_view head) {
  const std::size_t start = head.find_first_not_of(" \t", 2);
  if (start == std::string_view::npos || head[start] == '\n') return std::nullopt;
  return std::string(head.substr(start, head.find_first_of(" \t\n", start) - start));
}

std::optional<std::string> ElfInterpreter(std::string_view head) {
  const auto header = StructAt<Elf64_Ehdr>(head, 0);
  if (!header || header->e_machine != EM_X86_64) return std::nullopt;
  if (header->e_type != ET_EXEC && header->e_type != ET_DYN) return std::nullopt;
  for (std::size_t index = 0; index < header->e_phnum; ++index) {
    const auto segment = StructAt<Elf64_Phdr>(head, header->e_phoff + index * sizeof(Elf64_Phdr));
    if (!segment) break;
    if (segment->p_type != PT_INTERP || segment->p_offset >= head.size()) continue;
    const std::string_view name = head.substr(segment->p_offset);
    if (const std::size_t end = name.find('\0'); end != std::string_view::npos) {
      return std::string(name.substr(0, end));
    }
  }
  return "";
}

std::optional<std::string> InterpreterOf(const std::string& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
      access(file.c_str(), X_OK) != 0) {
    return std::nullopt;
  }
  const std::string head = ReadStart(file, kHeadBytes);
  if (head.starts_with("#!")) return ScriptInterpreter(head);
  if (head.starts_with(ELFMAG)) return ElfInterpreter(head);
  // A program can be executable without being readable.
  if (head.empty() && status.st_size > 0) return "";
  return std::nullopt;
}

}  // namespace

Executable ExamineExecutable(std::string path, pid_t thread) {
  Executable executable;
  while (executable.files.size() < kMaxExecutedFiles) {
    const ResolvedPath& file =
        executable.files.emplace_back(ResolvePath(path, thread, /*follow_last_link=*/true));
    // A memfd or a deleted file has no path, but its symlink in /proc still leads to it.
    const bool unnamed = !file.exists && !file.links.empty();
    const std::optional<std::string> interpreter =
        InterpreterOf(unnamed ? file.links.back() : file.path);
    if (!interpreter) break;
    executable.runnable = interpreter->empty();
    if (executable.runnable) break;
    path = interpreter->starts_with('/') ? *interpreter : ProcPath(thread, "cwd/" + *interpreter);
  }
  return executable;
}

}  // namespace faultline::shim
