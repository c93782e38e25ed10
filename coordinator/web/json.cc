#include "coordinator/web/json.h"

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver.h>
#include <google/protobuf/util/type_resolver_util.h>

#include <memory>

#include "common/field_ranges.h"
#include "common/status.h"
#include "common/text.h"

namespace faultline::coordinator {

absl::StatusOr<std::string> JsonToBinary(const google::protobuf::Descriptor& type,
                                         const std::string& body) {
  namespace util = google::protobuf::util;
  const std::string prefix = "type.googleapis.com";
  static const std::unique_ptr<util::TypeResolver> resolver(
      util::NewTypeResolverForDescriptorPool(prefix, type.file()->pool()));

  std::string binary;
  if (body.empty()) return binary;
  const auto parsed =
      util::JsonToBinaryString(resolver.get(), prefix + "/" + type.full_name(), body, &binary);
  if (parsed.ok()) return binary;
  // Only the first line of the parser's error is kept. The others quote the body, which may contain
  // a secret.
  const std::string problem(parsed.message());
  return BadInput("the body is not a valid {}: {}", type.full_name(),
                  Truncate(PrintableLine(FirstLine(problem)), 200));
}

std::string ErrorJson(const absl::Status& error) {
  google::protobuf::Value message;
  message.set_string_value(Printable(MessageOf(error)));
  return fmt::format(R"({{"error":{{"code":"{}","message":{}}}}})",
                     absl::StatusCodeToString(error.code()), WriteJson(message).value_or(R"("")"));
}

}  // namespace faultline::coordinator
