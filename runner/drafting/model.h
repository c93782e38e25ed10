// Asking a model. This happens outside the sandbox, with the runner's own key.
#pragma once

#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "runner/drafting/model_options.h"

namespace faultline::runner {

struct Prompt {
  std::string instructions;
  std::string question;
};

struct ModelAnswer {
  std::string text;
  // As the endpoint names it.
  std::string model;
};

// Bad input unless the options name no model, or one that could be asked. Connects to nothing.
absl::Status CheckModel(const ModelOptions& options);

// No job is to blame for a model that does not answer, so no error is bad input. Neither an answer
// nor an error holds the key. Thread-safe.
absl::StatusOr<ModelAnswer> AskModel(const ModelOptions& options, const Prompt& prompt,
                                     const std::stop_token& stop);

}  // namespace faultline::runner
