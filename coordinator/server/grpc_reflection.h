// gRPC's reflection service, for a server whose methods are served by the generic API.
#pragma once

#include <grpcpp/server_builder.h>

namespace faultline::coordinator {

// Makes the reflection service list the services of AllMethods. By itself it lists only services
// that were registered with the builder, and the generic API registers none. Only the list needs
// this help: reflection can already describe a service that a client names.
void ListServicesInReflection(grpc::ServerBuilder& builder);

}  // namespace faultline::coordinator
