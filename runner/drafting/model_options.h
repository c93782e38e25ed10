// The options of the language model that drafts regression tests.
#pragma once

#include <string>

#include "absl/time/time.h"

namespace faultline::runner {

// Configures the model that a runner asks to write tests. There is no model unless `api` or
// `command` is set.
struct ModelOptions {
  bool empty() const { return api.empty() && command.empty(); }

  // Either "openai" or "anthropic".
  std::string api;
  // The API's base URL, such as `https://models.example/v1`. There is no default.
  std::string url;
  std::string name;
  // If this is empty, the key is read from $FAULTLINE_MODEL_KEY.
  std::string key_file;
  // The CA bundle for `url`. If this is empty, the system's is used.
  std::string ca_file;

  // A script to use in place of an API. It is run by `sh -c`, reads the prompt and prints the
  // answer.
  std::string command;

  absl::Duration timeout = absl::Minutes(5);
};

}  // namespace faultline::runner
