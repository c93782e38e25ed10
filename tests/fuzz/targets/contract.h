#pragma once

#include <stdexcept>
#include <string>

#include "common/messages.h"

namespace faultline::fuzz {

inline void Expect(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("the target broke the promise that ") + promise);
}

inline void ExpectOk(const absl::Status& status, const std::string& promise) {
  if (!status.ok()) Expect(false, (promise + ": " + status.ToString()).c_str());
}

// Protobuf refuses to parse a string that is not UTF-8.
template <typename Message>
void ExpectFitForTheWire(Message message) {
  EscapeStrings(message);
  Expect(Message().ParseFromString(message.SerializeAsString()), "what it makes can be sent");
}

}  // namespace faultline::fuzz
