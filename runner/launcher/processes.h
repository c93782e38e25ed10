// Helpers for inspecting the calling process. A library that is preloaded into each sandboxed
// program uses them to decide whether to intercept it, which means running it under Faultline's
// wrapper (main.cc). The library runs before libc is initialised, so these helpers call no function
// except syscall(2).
#pragma once

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstddef>

#include "runner/launcher/paths.h"

namespace faultline::launcher {

// Builds a path in a fixed buffer of 128 bytes. Text that does not fit is dropped.
class PathBuffer {
 public:
  explicit PathBuffer(const char* start) { Add(start); }

  PathBuffer& AddCharacter(char character) {
    if (size_ + 1 < sizeof text_) text_[size_++] = character;
    text_[size_] = '\0';
    return *this;
  }

  PathBuffer& Add(const char* text) {
    for (; *text != '\0'; ++text) AddCharacter(*text);
    return *this;
  }

  PathBuffer& AddNumber(long number) {
    if (number >= 10) AddNumber(number / 10);
    return AddCharacter(static_cast<char>('0' + number % 10));
  }

  const char* c_str() const { return text_; }

 private:
  char text_[128];
  std::size_t size_ = 0;
};

inline PathBuffer EntryFor(const char* folder, long pid) {
  return PathBuffer(folder).Add("/").AddNumber(pid);
}

inline bool CanAccess(const char* path, int mode) {
  return syscall(SYS_faccessat, AT_FDCWD, path, mode) == 0;
}

// Returns a pointer to the text after the first occurrence of `part`, or null if there is none.
inline const char* After(const char* text, const char* part) {
  for (; *text != '\0'; ++text) {
    std::size_t matched = 0;
    while (part[matched] != '\0' && text[matched] == part[matched]) ++matched;
    if (part[matched] == '\0') return text + matched;
  }
  return nullptr;
}

// Returns the number after `label` in the first 255 bytes of /proc/PID/status, or zero if absent.
inline long StatusNumber(long pid, const char* label) {
  const PathBuffer path = EntryFor("/proc", pid).Add("/status");
  const long fd = syscall(SYS_openat, AT_FDCWD, path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return 0;
  char status[256];
  const long size = syscall(SYS_read, fd, status, sizeof status - 1);
  syscall(SYS_close, fd);
  status[size < 0 ? 0 : size] = '\0';

  long number = 0;
  const char* digit = After(status, label);
  for (; digit != nullptr && *digit >= '0' && *digit <= '9'; ++digit) {
    number = number * 10 + (*digit - '0');
  }
  return number;
}

// Returns true if this process is a test tool or a background service for the tests, or a
// descendant of one. The preloaded library leaves such processes alone, because a tool that a test
// starts is part of that test.
inline bool IsExempt() {
  for (long pid = syscall(SYS_getpid); pid > 1; pid = StatusNumber(pid, "\nPPid:\t")) {
    if (CanAccess(EntryFor(kExemptFolder, pid).c_str(), F_OK)) return true;
  }
  return false;
}

}  // namespace faultline::launcher
