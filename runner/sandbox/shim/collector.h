// Collects the report files that the last command (step) of a sandbox writes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace faultline::shim {

// Compares the files that match a pattern before and after a step.
class Collector {
 public:
  // Records the files that match already. `pattern` is a file, a folder of XML files or a glob, and
  // may be relative to `directory`.
  Collector(std::filesystem::path directory, std::filesystem::path pattern);

  // Packs the matching files that are new or rewritten into the new file `destination`. If not all
  // can be collected, writes invalid content there, so that the runner's call of Unpack fails. No
  // other process may be running in the sandbox.
  void CollectTo(const std::string& destination) const;

 private:
  struct Version {
    std::filesystem::file_time_type modified;
    uintmax_t size = 0;

    bool operator==(const Version&) const = default;
  };
  using Matches = std::map<std::filesystem::path, Version>;

  // Returns nullopt if the search exceeds its limits.
  std::optional<Matches> FindMatches() const;
  std::optional<std::string> PackNewMatches() const;

  std::filesystem::path directory_;
  std::filesystem::path pattern_;
  std::optional<Matches> earlier_;
};

}  // namespace faultline::shim
