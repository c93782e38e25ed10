// OpenAI's and Anthropic's ways of asking over HTTP.
#pragma once

#include "runner/drafting/model.h"

namespace faultline::runner {

// Waits out a busy endpoint a few times. An error may quote all that the endpoint said.
absl::StatusOr<ModelAnswer> AskChatApi(const ModelOptions& options, const std::string& key,
                                       const Prompt& prompt, const std::stop_token& stop);

}  // namespace faultline::runner
