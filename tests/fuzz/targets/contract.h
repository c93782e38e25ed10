#pragma once

#include <stdexcept>
#include <string>

#include "common/messages.h"

namespace faultline::fuzz {

inline void Expect(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("a reader broke the promise that ") + promise);
}

// Protobuf refuses to parse a string that is not UTF-8.
template <typename Message>
void ExpectFitForTheWire(Message message) {
  EscapeStrings(message);
  Expect(Message().ParseFromString(message.SerializeAsString()), "what it makes can be sent");
}

}  // namespace faultline::fuzz
