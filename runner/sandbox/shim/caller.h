// Reads the arguments of a thread that is blocked in an observed system call: one that seccomp
// holds until the shim, the sandbox's first process, has recorded it.
#pragma once

#include <sys/types.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/sandbox/shim/observed_calls.h"

namespace faultline::shim {

// Returns "/proc/ID/ENTRY".
std::string ProcPath(pid_t id, std::string_view entry);

// A thread that is blocked in an observed call. A method returns nullopt if the call itself would
// fail, as for a bad address, or if the kernel denies the shim access. denied() is true in the
// second case.
class Caller {
 public:
  using Arguments = std::array<uint64_t, 6>;

  Caller(pid_t thread, const ObservedCall& call, const Arguments& arguments)
      : thread_(thread), call_(call), arguments_(arguments) {}

  pid_t thread() const { return thread_; }
  const ObservedCall& call() const { return call_; }
  uint64_t argument(int position) const { return arguments_[position]; }
  bool denied() const { return denied_; }

  // Returns the call's path argument, made absolute. Symlinks and dots are not resolved.
  std::optional<std::string> Path();
  std::optional<std::string> WorkingDirectory();

  // Returns the call's flags, or zero if it has none.
  uint64_t Flags();

  // Returns the arguments of an exec, or nullopt if they exceed the kernel's limits.
  std::optional<std::vector<std::string>> Argv();

  template <typename Value>
  std::optional<Value> Read(uint64_t address) {
    Value value{};
    if (!ReadMemory(address, &value, sizeof value)) return std::nullopt;
    return value;
  }

 private:
  bool ReadMemory(uint64_t address, void* into, std::size_t size);
  std::optional<std::string> ReadString(uint64_t address, std::size_t max_bytes);
  std::optional<std::string> ReadProcLink(std::string_view entry);

  pid_t thread_;
  const ObservedCall& call_;
  Arguments arguments_;
  bool denied_ = false;
};

}  // namespace faultline::shim
