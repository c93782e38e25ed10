// A thread that waits in an observed system call, as the shim can see it.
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

// "/proc/ID/ENTRY".
std::string ProcPath(pid_t id, std::string_view entry);

// Reading gives nothing where the call itself would fail, as for a bad address, and where the
// kernel keeps the shim out. `denied` tells these apart.
class Caller {
 public:
  using Arguments = std::array<uint64_t, 6>;

  Caller(pid_t thread, const ObservedCall& call, const Arguments& arguments)
      : thread_(thread), call_(call), arguments_(arguments) {}

  pid_t thread() const { return thread_; }
  const ObservedCall& call() const { return call_; }
  uint64_t argument(int position) const { return arguments_[position]; }
  bool denied() const { return denied_; }

  // The path that the call names, made absolute but with its links and dots still in it.
  std::optional<std::string> Path();
  std::optional<std::string> WorkingDirectory();

  // The call's flags, or zero if it has none.
  uint64_t Flags();

  // The arguments of an exec. Nothing too if they are longer than the kernel accepts.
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
