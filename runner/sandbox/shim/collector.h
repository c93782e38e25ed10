// Collects the report files that the last step writes, and none that was there before it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace faultline::shim {

class Collector {
 public:
  // Notes what matches already. `pattern` is as SandboxSpec::collect_from has it.
  Collector(std::filesystem::path directory, std::filesystem::path pattern);

  // Packs the matches that are new or rewritten into a new file. If they cannot all be collected,
  // the file cannot be unpacked. No other process may be running.
  void CollectTo(const std::string& destination) const;

 private:
  struct Version {
    std::filesystem::file_time_type modified;
    uintmax_t size = 0;

    bool operator==(const Version&) const = default;
  };
  using Matches = std::map<std::filesystem::path, Version>;

  // Nothing if there is too much to search.
  std::optional<Matches> FindMatches() const;
  std::optional<std::string> PackNewMatches() const;

  std::filesystem::path directory_;
  std::filesystem::path pattern_;
  std::optional<Matches> earlier_;
};

}  // namespace faultline::shim
