#pragma once

#include <openssl/ssl.h>

#include <memory>

#include "coordinator/server/listener.h"
#include "coordinator/server/reloading_pem_file.h"

namespace faultline::coordinator {

// A listener's certificates for OpenSSL. Each handshake uses those that are on disk by then.
class ServerTls {
 public:
  static absl::StatusOr<std::unique_ptr<ServerTls>> Create(const ListenerOptions& listener);

  // This object must outlive the context's use.
  void Configure(SSL_CTX& context);

 private:
  bool Prepare(SSL* connection) const;

  // The key and its certificates.
  std::unique_ptr<ReloadingPemFile> identity_;
  // Null unless clients must show certificates.
  std::unique_ptr<ReloadingPemFile> client_authorities_;
};

}  // namespace faultline::coordinator
