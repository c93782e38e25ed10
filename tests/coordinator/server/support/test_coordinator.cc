#include "tests/coordinator/server/support/test_coordinator.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "common/text.h"

namespace faultline::testing {
namespace {

std::unique_ptr<google::protobuf::Message> New(const google::protobuf::Descriptor* type) {
  auto* factory = google::protobuf::MessageFactory::generated_factory();
  return std::unique_ptr<google::protobuf::Message>(factory->GetPrototype(type)->New());
}

}  // namespace

std::string CallResult::operator[](const std::string& field) const {
  for (const std::string_view line : Lines(text)) {
    if (!Trim(line).starts_with(field + ": ")) continue;
    const std::string_view value = Trim(line).substr(field.size() + 2);
    return std::string(value.starts_with('"') ? value.substr(1, value.size() - 2) : value);
  }
  return "";
}

TestCoordinator::TestCoordinator(coordinator::CoordinatorOptions options) {
  options.data_folder = folder_.path();
  options.listener.address = "127.0.0.1:0";
  options.on_failure = [](const absl::Status& status) { ADD_FAILURE() << status; };
  coordinator_ = Must(coordinator::Coordinator::Start(
      options, *Must(coordinator::TryLockDataFolder(folder_.path()))));
  operator_token_ = Must(ReadToken(folder_.path() / "admin.token"));
}

Channel TestCoordinator::ChannelFor(const std::string& token, const std::string& tenant) const {
  return Channel({.target = fmt::format("ipv4:127.0.0.1:{}", coordinator_->port()),
                  .token = token,
                  .tenant = tenant});
}

CallResult TestCoordinator::Call(const std::string& token, const std::string& method,
                                 const std::string& request, const std::string& tenant) const {
  const auto methods = SchemaMethods();
  const auto found = std::ranges::find(methods, method, &google::protobuf::MethodDescriptor::name);
  if (found == methods.end()) Must(Fault("there is no method {}", method));
  const auto sent = New((*found)->input_type());
  const auto response = New((*found)->output_type());
  ParseTextInto(request, *sent);

  const Channel channel = ChannelFor(token, tenant);
  CallResult result;
  const auto keep = [&] {
    result.text += response->DebugString();
    return method == "WatchJob" ? absl::OutOfRangeError("enough") : absl::OkStatus();
  };
  result.status = channel.Stream(*sent, *response, keep, {});
  if (absl::IsOutOfRange(result.status)) result.status = absl::OkStatus();
  return result;
}

CallResult TestCoordinator::CallAsOperator(const std::string& method, const std::string& request,
                                           const std::string& tenant) const {
  CallResult result = Call(operator_token_, method, request, tenant);
  Must(WithContext(result.status, method));
  return result;
}

std::string TestCoordinator::AddUser(const std::string& tenant, const std::string& role) const {
  const std::string name = fmt::format("{}-{}", tenant, role);
  CallAsOperator(
      "SetUser",
      fmt::format("user {{ name: '{}' role: ROLE_{} }}", name, absl::AsciiStrToUpper(role)),
      tenant);
  return CallAsOperator("CreateToken", "user: '" + name + "'", tenant)["secret"];
}

std::vector<const google::protobuf::MethodDescriptor*> SchemaMethods() {
  std::vector<const google::protobuf::MethodDescriptor*> methods;
  for (const fs::path& path : Must(ListFolder(SourceFolder() / "proto/faultline/v1"))) {
    const auto* file = google::protobuf::DescriptorPool::generated_pool()->FindFileByName(
        "faultline/v1/" + path.filename().string());
    if (file == nullptr) Must(Fault("the coordinator does not link {}", path.string()));
    for (int s = 0; s < file->service_count(); ++s) {
      for (int m = 0; m < file->service(s)->method_count(); ++m) {
        methods.push_back(file->service(s)->method(m));
      }
    }
  }
  return methods;
}

}  // namespace faultline::testing
