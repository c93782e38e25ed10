// Limits how much of a shared resource each tenant may use.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/status.h"

namespace faultline {

// A limited resource, such as bytes or open calls, with a limit per holder (usually a tenant). The
// last quarter of the total is reserved for holders that use at most 1/16 of their own limit, so a
// few busy holders cannot starve the others. Thread-safe.
class Budget {
  struct State;

 public:
  struct Limits {
    // The limit for one holder.
    std::size_t share;
    // The limit for all holders together.
    std::size_t total;
    // Names the resource in error messages, such as "open watches".
    std::string unit;
  };

  // An amount charged to one holder, and released on destruction. It may outlive the Budget. A
  // default-constructed Reservation has no limit. Not thread-safe.
  class Reservation {
   public:
    Reservation() = default;
    Reservation(Reservation&& other) noexcept;
    Reservation& operator=(Reservation&& other) noexcept;
    ~Reservation() { Release(); }

    // Adds `amount`. If that exceeds a limit, changes nothing and returns an Overloaded() error.
    absl::Status Grow(std::size_t amount);
    // Adds `amount` without checking the limits. Use it for a resource that is already consumed.
    void ForceGrow(std::size_t amount);
    void Release();

    // Returns an empty reservation for the same holder.
    Reservation Sibling() const { return {state_, holder_}; }

   private:
    friend Budget;
    Reservation(std::shared_ptr<State> state, std::string holder);

    std::shared_ptr<State> state_;
    std::string holder_;
    std::size_t amount_ = 0;
  };

  explicit Budget(Limits limits);

  // Returns an empty reservation for `holder`.
  Reservation For(std::string holder) const { return {state_, std::move(holder)}; }

 private:
  std::shared_ptr<State> state_;
};

}  // namespace faultline
