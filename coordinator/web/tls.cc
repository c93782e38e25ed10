#include "coordinator/web/tls.h"

#include <functional>

#include "common/rpc/tls_files.h"

namespace faultline::coordinator {

absl::StatusOr<std::unique_ptr<ServerTls>> ServerTls::Create(const ListenerOptions& listener) {
  auto tls = std::make_unique<ServerTls>();
  ASSIGN_OR_RETURN(tls->identity_,
                   ReloadingPemFile::Create(std::bind_front(IdentityAsPem, listener)));
  if (!listener.client_ca_file.empty()) {
    ASSIGN_OR_RETURN(tls->client_authorities_, ReloadingPemFile::Create(std::bind_front(
                                                   ReadCaCertificates, listener.client_ca_file)));
  }
  return tls;
}

void ServerTls::Configure(SSL_CTX& context) {
  SSL_CTX_set_min_proto_version(&context, TLS1_2_VERSION);
  // A resumed session would skip the check of the client's certificate.
  SSL_CTX_set_options(&context, SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_session_cache_mode(&context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(&context, 0);
  if (client_authorities_) {
    SSL_CTX_set_verify(&context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  }
  const auto load = [](SSL* connection, void* self) {
    return static_cast<const ServerTls*>(self)->LoadCertificates(connection) ? 1 : 0;
  };
  SSL_CTX_set_cert_cb(&context, load, this);
}

bool ServerTls::LoadCertificates(SSL* connection) const {
  const std::string identity = identity_->path();
  if (SSL_use_certificate_chain_file(connection, identity.c_str()) != 1 ||
      SSL_use_PrivateKey_file(connection, identity.c_str(), SSL_FILETYPE_PEM) != 1) {
    return false;
  }
  if (!client_authorities_) return true;
  const std::unique_ptr<X509_STORE, decltype(&X509_STORE_free)> store(X509_STORE_new(),
                                                                      X509_STORE_free);
  return store && X509_STORE_load_file(store.get(), client_authorities_->path().c_str()) == 1 &&
         SSL_set1_verify_cert_store(connection, store.get()) == 1;
}

}  // namespace faultline::coordinator
