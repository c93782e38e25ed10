// No two methods share a request type, so a request is enough to name its method.
#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <string>

namespace faultline {

// With which an operator acts in another tenant.
inline constexpr const char* kTenantHeader = "faultline-tenant";

// The message must be some method's request.
const google::protobuf::MethodDescriptor& MethodForRequest(
    const google::protobuf::Message& request);

// "/faultline.v1.JobService/GetJob".
std::string PathOf(const google::protobuf::MethodDescriptor& method);

}  // namespace faultline
