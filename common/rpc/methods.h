// Finds the gRPC method for a request. No two methods share a request type.
#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <string>

namespace faultline {

// The request header that lets an operator act in another tenant.
inline constexpr const char* kTenantHeader = "faultline-tenant";

// Returns the method whose request type is that of `request`. There must be such a method.
const google::protobuf::MethodDescriptor& MethodForRequest(
    const google::protobuf::Message& request);

// Returns the method's HTTP/2 path, such as "/faultline.v1.JobService/GetJob".
std::string PathOf(const google::protobuf::MethodDescriptor& method);

}  // namespace faultline
