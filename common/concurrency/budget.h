#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/status.h"

namespace faultline {

// An amount of something, such as bytes or open calls, of which each holder may have a share. Its
// last quarter is only for holders that use at most a sixteenth of their share, so a few busy
// holders cannot shut out the rest. Thread-safe.
class Budget {
  struct State;

 public:
  struct Limits {
    std::size_t share;
    std::size_t total;
    // For refusals, such as "open watches".
    std::string unit;
  };

  // A part of one holder's share, which is given back on destruction. It may outlive the budget.
  // One that is default-constructed has no limit. Not thread-safe.
  class Reservation {
   public:
    Reservation() = default;
    Reservation(Reservation&& other) noexcept;
    Reservation& operator=(Reservation&& other) noexcept;
    ~Reservation() { Release(); }

    // Overloaded, with nothing changed, if the amount does not fit.
    absl::Status Grow(std::size_t amount);
    // For what is already spent. The holder may end up over its share.
    void ForceGrow(std::size_t amount);
    void Release();

    // An empty reservation of the same holder.
    Reservation Sibling() const { return {state_, holder_}; }

   private:
    friend Budget;
    Reservation(std::shared_ptr<State> state, std::string holder);

    std::shared_ptr<State> state_;
    std::string holder_;
    std::size_t amount_ = 0;
  };

  explicit Budget(Limits limits);

  // It starts out empty.
  Reservation For(std::string holder) const { return {state_, std::move(holder)}; }

 private:
  std::shared_ptr<State> state_;
};

}  // namespace faultline
