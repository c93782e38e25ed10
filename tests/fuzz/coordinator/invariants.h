// Checks that all fuzz targets use.
#pragma once

#include <stdexcept>
#include <string>

#include "common/messages.h"

namespace faultline::fuzz {

// Throws std::logic_error if an invariant does not hold.
inline void Expect(bool holds, const char* invariant) {
  if (!holds)
    throw std::logic_error(std::string("the target violated the invariant that ") + invariant);
}

inline void ExpectOk(const absl::Status& status, const std::string& invariant) {
  if (!status.ok()) Expect(false, (invariant + ": " + status.ToString()).c_str());
}

// Checks that the message survives serialisation. Protobuf rejects strings that are not UTF-8.
template <typename Message>
void ExpectSerializable(Message message) {
  EscapeStrings(message);
  Expect(Message().ParseFromString(message.SerializeAsString()), "what it makes can be sent");
}

}  // namespace faultline::fuzz
