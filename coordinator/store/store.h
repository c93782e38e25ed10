// An ordered map of bytes that survives crashes: the coordinator's one seam to the disk.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/status.h"

namespace faultline::coordinator {

struct Range {
  std::string prefix;
  // If set, the scan begins with the next key past this one, in its direction.
  std::string past;
  bool descending = false;
};

class Reader {
 public:
  // Returns whether to go on. The views last for the call.
  using Visitor = std::function<bool(std::string_view key, std::string_view value)>;

  virtual ~Reader() = default;

  // A missing key is no error.
  virtual absl::StatusOr<std::optional<std::string>> Get(const std::string& key) const = 0;
  virtual absl::Status Scan(const Range& range, const Visitor& visit) const = 0;
};

// New values by key. No value deletes the key.
using Writes = std::map<std::string, std::optional<std::string>>;

enum class Durability {
  // On disk when Commit returns, as is everything that was committed before.
  kSynced,
  // Survives the death of the process, but perhaps not of the machine.
  kUnsynced,
};

// Thread-safe.
class Store : public Reader {
 public:
  // All or nothing. After an error it is not known which, and the store must be reopened.
  virtual absl::Status Commit(const Writes& writes, Durability durability) = 0;

  // The store as it is now, whatever is committed later. Must not outlive the store.
  virtual std::unique_ptr<Reader> Snapshot() const = 0;

  // Removes from the store's files what was overwritten or deleted under a prefix, unless a
  // snapshot still shows it. A store without files has nothing to do.
  virtual absl::Status Compact(const std::string& /*prefix*/) { return absl::OkStatus(); }
};

// A store in files.
class DiskStore : public Store {
 public:
  // Roughly what the keys with this prefix take in its files. The latest writes are not there yet,
  // and deleted keys are until Compact.
  virtual uint64_t DiskBytes(const std::string& prefix) const = 0;
};

}  // namespace faultline::coordinator
