// TLS for the web server.
#pragma once

#include <openssl/ssl.h>

#include <memory>

#include "coordinator/server/listener.h"
#include "coordinator/server/reloading_pem_file.h"

namespace faultline::coordinator {

// Supplies a listener's certificates to OpenSSL. Each handshake uses the latest valid files.
class ServerTls {
 public:
  static absl::StatusOr<std::unique_ptr<ServerTls>> Create(const ListenerOptions& listener);

  // This object must outlive every handshake of the context.
  void Configure(SSL_CTX& context);

 private:
  bool LoadCertificates(SSL* connection) const;

  // The key and its certificates.
  std::unique_ptr<ReloadingPemFile> identity_;
  // Null unless clients must present certificates.
  std::unique_ptr<ReloadingPemFile> client_authorities_;
};

}  // namespace faultline::coordinator
