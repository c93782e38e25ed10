// Mutates messages into ones that are valid Protobuf but may be meaningless.
#pragma once

#include <google/protobuf/message.h>

#include <string>
#include <vector>

#include "tests/sim/generators/rng.h"

namespace faultline::sim {

struct MutationOptions {
  // Texts that mean something to the receiver, such as another tenant's name.
  std::vector<std::string> words;
  int max_text_bytes = 2000;
  // How many elements one change may add to a list.
  int max_copies = 5;
};

// Changes a few fields of the message, or of one message within it. It uses reflection, so new
// fields are covered automatically. Strings stay valid UTF-8, and the same seed gives the same
// changes.
void Mutate(google::protobuf::Message& message, const MutationOptions& options, Rng& rng);

}  // namespace faultline::sim
