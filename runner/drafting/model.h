// Asks a language model to draft a regression test. The call is made outside the sandbox, with the
// runner's own key.
#pragma once

#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "runner/drafting/model_options.h"

namespace faultline::runner {

// The system instructions and the user message for a model.
struct Prompt {
  std::string instructions;
  std::string question;
};

// A model's reply.
struct ModelAnswer {
  std::string text;
  // The model's name, as the endpoint reports it.
  std::string model;
};

// Returns InvalidArgument if the options are incomplete or inconsistent. Options that name no model
// are valid. Makes no connection.
absl::Status CheckModel(const ModelOptions& options);

// Sends the prompt to the model. Never returns InvalidArgument, since the job is not at fault if
// the model fails. The key is masked in the answer and in errors. Thread-safe.
absl::StatusOr<ModelAnswer> AskModel(const ModelOptions& options, const Prompt& prompt,
                                     const std::stop_token& stop);

}  // namespace faultline::runner
