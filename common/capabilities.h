// Protobuf ignores fields that it does not know, and an ignored edit would be a wrong verdict. So a
// runner lists what it understands, and is given only tasks that use nothing else. Both lists come
// from the schema, so a new field cannot be forgotten.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/v1/task.pb.h"

namespace faultline {

// Every field and enum value that a task can hold in this build, and RulesCapability, sorted.
std::vector<std::string> KnownCapabilities();

// A runner judges the outcome of each run, so every task needs one with this build's rules.
const std::string& RulesCapability();

// A set of capabilities. One is made and matched for every task, so the known ones are bits.
class Capabilities {
 public:
  // The fields and enum values that this task uses, and the offers that it needs.
  static Capabilities NeededBy(const v1::Task& task);

  void Add(std::string_view name);
  void RemoveOffers();
  bool Includes(const Capabilities& other) const;

  auto operator<=>(const Capabilities&) const = default;

 private:
  void AddUsed(const google::protobuf::Message& message);
  template <typename FieldOrValue>
  void AddDescribed(const FieldOrValue& descriptor);
  void AddKnown(std::size_t place);

  // By place in KnownCapabilities. Any that do not fit count as others.
  std::array<uint64_t, 8> known_{};
  std::set<std::string> others_;
};

// Offers: what a runner's operator has given it, as against what its build understands.
std::string ToolchainCapability(std::string_view name);
std::string FixtureCapability(std::string_view name);
inline constexpr std::string_view kModelCapability = "model:drafts";

}  // namespace faultline
