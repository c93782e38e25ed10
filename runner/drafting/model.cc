#include "runner/drafting/model.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "common/clock.h"
#include "common/encoding.h"
#include "common/http_client/client.h"
#include "common/process.h"
#include "common/rpc/endpoint.h"
#include "common/text.h"
#include "runner/drafting/chat_api.h"
#include "runner/execution/secrets.h"

namespace faultline::runner {
namespace {

constexpr const char* kKeyVariable = "FAULTLINE_MODEL_KEY";
constexpr std::size_t kMaxKeyBytes = 16 << 10;
constexpr std::size_t kMaxErrorBytes = 500;
constexpr std::size_t kMaxNameBytes = 200;

// Reads the model's key. It is read for each call, so that it can be rotated.
absl::StatusOr<std::string> KeyOf(const ModelOptions& options) {
  if (options.key_file.empty()) return std::string(Trim(GetEnv(kKeyVariable)));
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(options.key_file, kMaxKeyBytes));
  ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  return std::string(Trim(text));
}

// Returns the key and the runner's environment variables that look like secrets, since the program
// given by --model-command may use one of those as its key.
Secrets SecretsToMask(const std::string& key) {
  constexpr std::array kSuffixes = {"KEY", "TOKEN", "SECRET", "PASSWORD"};
  Secrets secrets;
  // A value that is too short to mask is not a real key.
  secrets.Add(key).IgnoreError();
  for (const auto& variable : CurrentEnvironment()) {
    const auto has_suffix = [&](const char* suffix) { return variable.first.ends_with(suffix); };
    if (std::ranges::any_of(kSuffixes, has_suffix)) secrets.Add(variable.second).IgnoreError();
  }
  return secrets;
}

absl::StatusOr<ModelAnswer> AskCommand(const ModelOptions& options, const std::string& key,
                                       const Prompt& prompt, const std::stop_token& stop) {
  std::error_code ignored;
  ASSIGN_OR_RETURN(const TempFolder folder, TempFolder::Create(fs::temp_directory_path(ignored)));
  const fs::path file = folder.path() / "prompt";
  RETURN_IF_ERROR(WriteFile(file, prompt.instructions + "\n" + prompt.question));
  ASSIGN_OR_RETURN(const Fd input, Open(file, O_RDONLY));

  ProcessSpec spec = {.argv = {"/bin/sh", "-c", options.command},
                      .env = CurrentEnvironment(),
                      .fds = {{STDIN_FILENO, input.get()}}};
  if (!key.empty()) spec.env[kKeyVariable] = key;
  const absl::StatusOr<ProcessOutput> ran = RunAndCapture(std::move(spec), options.timeout, stop);
  if (absl::IsDeadlineExceeded(ran.status())) {
    return Fault("its command did not end within {}", HumanDuration(options.timeout));
  }
  RETURN_IF_ERROR(ran.status());
  if (ran->exit_code != 0) {
    const std::string_view error_output = Trim(ran->err);
    return Fault("its command exited with {}: {}", ran->exit_code,
                 error_output.substr(error_output.rfind('\n') + 1));
  }
  return ModelAnswer{ran->out, options.name.empty() ? "a command" : options.name};
}

}  // namespace

absl::Status CheckModel(const ModelOptions& options) {
  if (options.empty()) {
    if (options.url.empty()) return absl::OkStatus();
    return BadInput("--model-url needs --model-api openai or --model-api anthropic");
  }
  const absl::StatusOr<std::string> key = KeyOf(options);
  if (!key.ok()) return BadInput("--model-key-file: {}", MessageOf(key.status()));
  if (options.api.empty()) return absl::OkStatus();

  if (!options.command.empty()) return BadInput("give --model-api or --model-command, not both");
  if (options.url.empty() || options.name.empty()) {
    return BadInput("--model-api needs --model-url and --model, which have no defaults");
  }
  const absl::StatusOr<HttpOrigin> origin = OriginOf(options.url);
  RETURN_IF_ERROR(WithContext(origin.status(), "--model-url"));
  if (!key->empty() && !origin->text.starts_with("https:") && !IsLoopback(origin->host)) {
    return BadInput("the model's key would go to {} in the clear; use https://", origin->text);
  }
  return absl::OkStatus();
}

absl::StatusOr<ModelAnswer> AskModel(const ModelOptions& options, const Prompt& prompt,
                                     const std::stop_token& stop) {
  const absl::StatusOr<std::string> key = KeyOf(options);
  if (!key.ok()) return Fault("cannot read the model's key: {}", MessageOf(key.status()));
  const absl::StatusOr<ModelAnswer> answer = options.api.empty()
                                                 ? AskCommand(options, *key, prompt, stop)
                                                 : AskChatApi(options, *key, prompt, stop);
  const Secrets secrets = SecretsToMask(*key);
  if (answer.ok()) {
    return ModelAnswer{secrets.Masked(answer->text),
                       Truncate(secrets.Masked(answer->model), kMaxNameBytes)};
  }
  return Fault("the model gave no answer: {}",
               Truncate(secrets.Masked(MessageOf(answer.status())), kMaxErrorBytes));
}

}  // namespace faultline::runner
