#pragma once

#include <openssl/ssl.h>

#include <memory>

#include "coordinator/server/checked_pem.h"
#include "coordinator/server/listener.h"

namespace faultline::coordinator {

// A listener's certificates for OpenSSL. Each handshake uses those that are on disk by then.
class ServerTls {
 public:
  static absl::StatusOr<std::unique_ptr<ServerTls>> Follow(const Listener& listener);

  // This object must outlive the context's use.
  void Configure(SSL_CTX& context);

 private:
  bool Prepare(SSL* connection) const;

  // The key and its certificates.
  std::unique_ptr<CheckedPem> identity_;
  // Null unless clients must show certificates.
  std::unique_ptr<CheckedPem> client_authorities_;
};

}  // namespace faultline::coordinator
