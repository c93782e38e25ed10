#include "common/rpc/methods.h"

#include <fmt/core.h>

#include <stdexcept>

namespace faultline {

const google::protobuf::MethodDescriptor& MethodForRequest(
    const google::protobuf::Message& request) {
  const google::protobuf::FileDescriptor& file = *request.GetDescriptor()->file();
  for (int s = 0; s < file.service_count(); ++s) {
    for (int m = 0; m < file.service(s)->method_count(); ++m) {
      const auto& method = *file.service(s)->method(m);
      if (method.input_type() == request.GetDescriptor()) return method;
    }
  }
  throw std::logic_error(request.GetTypeName() + " is no method's request");
}

std::string PathOf(const google::protobuf::MethodDescriptor& method) {
  return fmt::format("/{}/{}", method.service()->full_name(), method.name());
}

}  // namespace faultline
