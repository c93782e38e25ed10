// Reads and validates PEM files, because gRPC's errors do not explain an invalid one.
#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace faultline {

// A certificate chain and its private key, in PEM.
struct TlsIdentity {
  std::string certificates;
  std::string key;
};

// Returns InvalidArgument unless the key matches the first certificate.
absl::StatusOr<TlsIdentity> ReadTlsIdentity(const std::string& certificate_file,
                                            const std::string& key_file);

// Returns the file's content, or InvalidArgument if it holds no certificate.
absl::StatusOr<std::string> ReadCaCertificates(const std::string& file);

}  // namespace faultline
