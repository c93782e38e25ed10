#pragma once

#include <string>

#include "absl/time/time.h"

namespace faultline::runner {

// The model that a runner asks for drafts. There is none unless an API or a command is named.
struct ModelOptions {
  bool empty() const { return api.empty() && command.empty(); }

  // "openai" or "anthropic".
  std::string api;
  // The API's base, such as `https://models.example/v1`. It has no default.
  std::string url;
  std::string name;
  // Empty: $FAULTLINE_MODEL_KEY, if that is set.
  std::string key_file;
  // Certificate authorities for `url`. Empty: the system's.
  std::string ca_file;

  // In place of an API: run by `sh -c`, it reads the prompt and prints the answer.
  std::string command;

  absl::Duration timeout = absl::Minutes(5);
};

}  // namespace faultline::runner
