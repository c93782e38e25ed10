#include "runner/sandbox/shim/control.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "runner/sandbox/shim/descriptor.h"

namespace faultline::shim {

void Require(bool done, const char* action) {
  if (done) return;
  dprintf(STDERR_FILENO, "cannot %s: %s\n", action, std::strerror(errno));
  _exit(EXIT_FAILURE);
}

void Send(Event event, int attached_fd) {
  event.steady_nanoseconds = std::chrono::steady_clock::now().time_since_epoch().count();
  Require(SendMessage(kControlFd, &event, sizeof event, attached_fd), "report to the runner");
}

Plan ReadPlan() {
  std::string bytes(std::max<off_t>(lseek(kPlanFd, 0, SEEK_END), 0), '\0');
  Require(pread(kPlanFd, bytes.data(), bytes.size(), 0) == std::ssize(bytes), "read the plan");
  return Decode(bytes);
}

}  // namespace faultline::shim
