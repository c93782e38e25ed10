// The output format of the benchmark programs.
#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

namespace faultline::bench {

// A benchmark's results, by name.
using Figures = std::map<std::string, double>;

// Prints the figures as one JSON object.
inline void Print(const Figures& figures) {
  std::vector<std::string> members;
  for (const auto& [name, value] : figures) {
    members.push_back(fmt::format(R"("{}": {})", name, value));
  }
  fmt::print("{{{}}}\n", fmt::join(members, ", "));
}

}  // namespace faultline::bench
