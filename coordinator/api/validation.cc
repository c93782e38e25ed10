#include "coordinator/api/validation.h"

#include <google/protobuf/descriptor.h>

#include <algorithm>

#include "common/clock.h"
#include "common/limits.h"
#include "common/status.h"
#include "common/text.h"
#include "coordinator/accounts/names.h"
#include "coordinator/core/profile.h"

namespace faultline::coordinator {
namespace {

constexpr std::size_t kLongestId = 128;
constexpr std::size_t kLongestText = 1000;

// A newer client's field that we ignored could turn into a wrong verdict.
bool HasUnknownFields(const google::protobuf::Message& message) {
  const auto& reflection = *message.GetReflection();
  if (!reflection.GetUnknownFields(message).empty()) return true;

  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const auto* field : fields) {
    if (field->is_repeated() && field->message_type() != nullptr) {
      for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
        if (HasUnknownFields(reflection.GetRepeatedMessage(message, field, i))) return true;
      }
    } else if (field->message_type() != nullptr) {
      if (HasUnknownFields(reflection.GetMessage(message, field))) return true;
    } else if (!field->is_repeated() && field->enum_type() != nullptr) {
      const int value = reflection.GetEnumValue(message, field);
      if (field->enum_type()->FindValueByNumber(value) == nullptr) return true;
    }
  }
  return false;
}

bool StaysInTree(std::string_view path) {
  return !path.starts_with('/') && std::ranges::count(Split(path, '/'), "..") == 0;
}

absl::Status ValidateLabels(const google::protobuf::RepeatedPtrField<std::string>& labels) {
  const auto sound = [](const std::string& label) { return !label.empty() && label.size() <= 100; };
  if (labels.size() <= 32 && std::ranges::all_of(labels, sound)) return absl::OkStatus();
  return BadInput("there may be up to 32 labels, of 1 to 100 bytes each");
}

absl::Status Validate(const v1::TestCommand& command) {
  constexpr std::string_view kNul("\0", 1);
  for (const std::string& word : command.argv()) {
    if (Contains(word, kNul)) return BadInput("the command holds a NUL byte");
  }
  for (const auto& [name, value] : command.env()) {
    if (name.empty() || Contains(name, "=") || Contains(name, kNul) || Contains(value, kNul)) {
      return BadInput("'{}' cannot be passed as a variable", name);
    }
  }
  if (!StaysInTree(command.directory())) {
    return BadInput("the directory '{}' is not inside the repository", command.directory());
  }
  const absl::Duration timeout = FromProto(command.timeout());
  if (command.has_timeout() && (timeout <= absl::ZeroDuration() || timeout > absl::Hours(24))) {
    return BadInput("the timeout must be positive, and at most 24 hours");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Validate(const v1::CreateJobRequest& request) {
  const v1::JobSpec& spec = request.spec();
  if (spec.ByteSizeLong() > kMaxSpecBytes) {
    return BadInput("a job's spec may be at most {} MiB", kMaxSpecBytes / kMebibyte);
  }
  if (request.request_id().size() > kLongestId || spec.session_id().size() > kLongestId) {
    return BadInput("a request id or session id may be at most {} bytes", kLongestId);
  }
  if (HasUnknownFields(spec)) {
    return BadInput("the spec uses something that this coordinator does not know; upgrade it");
  }
  if (spec.kind_case() == v1::JobSpec::KIND_NOT_SET) {
    return BadInput("the spec names no kind of job");
  }
  RETURN_IF_ERROR(CheckAddress(spec.repository().url()));
  if (!spec.pool().empty()) RETURN_IF_ERROR(CheckName("pool", spec.pool()));
  RETURN_IF_ERROR(ValidateLabels(spec.labels()));
  return Validate(spec.command());
}

absl::Status Validate(const v1::CancelJobRequest& request) {
  if (request.reason().size() > kLongestText) {
    return BadInput("a reason may be at most {} bytes", kLongestText);
  }
  return absl::OkStatus();
}

absl::Status Validate(const v1::ExchangeRequest& request) {
  if (request.session_id().empty() || request.session_id().size() > kLongestId) {
    return BadInput("a session id must be 1 to {} bytes", kLongestId);
  }
  if (request.sequence() == 0) return BadInput("sequence numbers start at 1");
  if (request.has_profile() &&
      (request.profile().slots() == 0 || request.profile().slots() > kMaxSlots)) {
    return BadInput("a runner must have 1 to {} slots", kMaxSlots);
  }
  if (request.profile().ByteSizeLong() > kMebibyte / 16 ||
      request.problem().size() > kLongestText) {
    return BadInput("a profile may be at most 64 KiB, and a problem {} bytes", kLongestText);
  }
  RETURN_IF_ERROR(ValidateLabels(request.profile().labels()));
  RETURN_IF_ERROR(CheckExchangeLimits(request));
  for (const v1::Completion& completion : request.completions()) {
    if (completion.result().ByteSizeLong() > kMaxResultBytes) {
      return BadInput("a result may be at most {} MiB", kMaxResultBytes / kMebibyte);
    }
  }
  return absl::OkStatus();
}

}  // namespace faultline::coordinator
