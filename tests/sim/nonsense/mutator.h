// Makes well-formed nonsense: messages that Protobuf can carry, whatever they claim.
#pragma once

#include <google/protobuf/message.h>

#include <string>
#include <vector>

#include "tests/sim/world/dice.h"

namespace faultline::sim {

struct MutationOptions {
  // Texts that mean something to the receiver, such as another tenant's name.
  std::vector<std::string> words;
  int max_text_bytes = 2000;
  // How many elements one change may add to a list.
  int max_copies = 5;
};

// Changes a few fields of the message, or of one message within it. It works by reflection, so a
// new field needs nothing here. Strings stay valid UTF-8, and equal dice give equal changes.
void Mutate(google::protobuf::Message& message, const MutationOptions& options, Dice& dice);

}  // namespace faultline::sim
