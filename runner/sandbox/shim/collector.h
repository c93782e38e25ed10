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
  // Records the files that match already. `pattern` has the form of SandboxSpec::collect_from.
  Collector(std::filesystem::path directory, std::filesystem::path pattern);

  // Packs the new and rewritten matches into a new file. If not all can be collected, writes a file
  // that Unpack refuses. No other process may be running.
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
