#include "runner/drafting/model_flags.h"

namespace faultline::runner {

void AddModelFlags(Command& command, ModelOptions& options) {
  command.Add("--model-api openai|anthropic", options.api, "Draft tests through this kind of API")
      .OneOf({"openai", "anthropic"})
      .Env("FAULTLINE_MODEL_API");
  command.Add("--model-url URL", options.url, "The API's base URL, which usually ends in /v1")
      .Env("FAULTLINE_MODEL_URL");
  command.Add("--model NAME", options.name, "The model to ask for").Env("FAULTLINE_MODEL");
  command
      .Add("--model-key-file FILE", options.key_file,
           "File with the API's key (default: $FAULTLINE_MODEL_KEY)")
      .Env("FAULTLINE_MODEL_KEY_FILE");
  command.Add("--model-ca-file FILE", options.ca_file, "CA bundle for the API")
      .Env("FAULTLINE_MODEL_CA_FILE");
  command
      .Add("--model-command SCRIPT", options.command,
           "Replaces an API: reads the prompt and prints the answer")
      .Env("FAULTLINE_MODEL_COMMAND");
  command
      .Add("--model-timeout DURATION", options.timeout, "Time limit for one answer (default: 5m)")
      .Env("FAULTLINE_MODEL_TIMEOUT");
}

}  // namespace faultline::runner
