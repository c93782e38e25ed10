// Reading PEM files. gRPC says little about bad ones, so they are checked here.
#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace faultline {

struct TlsIdentity {
  std::string certificates;
  std::string key;
};

// BadInput unless the key is the first certificate's.
absl::StatusOr<TlsIdentity> ReadTlsIdentity(const std::string& certificate_file,
                                            const std::string& key_file);

// BadInput unless it holds a certificate.
absl::StatusOr<std::string> ReadCaCertificates(const std::string& file);

}  // namespace faultline
