// A client for OpenAI's and Anthropic's HTTP chat APIs.
#pragma once

#include "runner/drafting/model.h"

namespace faultline::runner {

// Sends the prompt, and retries a few times if the endpoint is busy. An error may quote the
// endpoint's whole response.
absl::StatusOr<ModelAnswer> AskChatApi(const ModelOptions& options, const std::string& key,
                                       const Prompt& prompt, const std::stop_token& stop);

}  // namespace faultline::runner
