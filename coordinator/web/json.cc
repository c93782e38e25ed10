#include "coordinator/web/json.h"

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include "common/status.h"
#include "common/text.h"

namespace faultline::coordinator {

absl::Status ParseRequest(const std::string& body, google::protobuf::Message& request) {
  if (body.empty()) return absl::OkStatus();
  const auto parsed = google::protobuf::util::JsonStringToMessage(body, &request);
  if (parsed.ok()) return absl::OkStatus();
  // The parser's further lines quote the body, which may hold a secret.
  const std::string problem(parsed.message());
  return BadInput("the body is not a valid {}: {}", request.GetTypeName(),
                  Truncate(PrintableLine(FirstLine(problem)), 200));
}

absl::StatusOr<std::string> CompactJson(const google::protobuf::Message& message) {
  std::string json;
  if (google::protobuf::util::MessageToJsonString(message, &json).ok()) return json;
  return Fault("cannot write a {} as JSON", message.GetTypeName());
}

std::string ErrorJson(const absl::Status& error) {
  google::protobuf::Value message;
  message.set_string_value(Printable(MessageOf(error)));
  return fmt::format(R"({{"error":{{"code":"{}","message":{}}}}})",
                     absl::StatusCodeToString(error.code()),
                     CompactJson(message).value_or(R"("")"));
}

int HttpStatusOf(absl::StatusCode code) {
  using enum absl::StatusCode;
  switch (code) {
    case kInvalidArgument:
    case kFailedPrecondition:
      return 400;
    case kUnauthenticated:
      return 401;
    case kPermissionDenied:
      return 403;
    case kNotFound:
      return 404;
    case kAlreadyExists:
    case kAborted:
      return 409;
    case kOutOfRange:
      return 413;
    case kResourceExhausted:
      return 429;
    case kUnavailable:
      return 503;
    default:
      return 500;
  }
}

}  // namespace faultline::coordinator
