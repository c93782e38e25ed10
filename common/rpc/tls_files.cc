#include "common/rpc/tls_files.h"

#include <openssl/pem.h>

#include <memory>

#include "common/files.h"
#include "common/limits.h"

namespace faultline {
namespace {

using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;
using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

std::unique_ptr<BIO, decltype(&BIO_free)> MemoryBio(const std::string& pem) {
  return {BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free};
}

// Returns an empty passphrase. With a null one, OpenSSL would prompt on the terminal.
char* NoPassphrase() {
  return const_cast<char*>("");
}

Certificate FirstCertificate(const std::string& pem) {
  return {PEM_read_bio_X509(MemoryBio(pem).get(), nullptr, nullptr, NoPassphrase()), X509_free};
}

}  // namespace

absl::StatusOr<TlsIdentity> ReadTlsIdentity(const std::string& certificate_file,
                                            const std::string& key_file) {
  if (certificate_file.empty() || key_file.empty()) {
    return BadInput("a certificate and its key go together");
  }
  TlsIdentity identity;
  ASSIGN_OR_RETURN(identity.certificates, ReadCaCertificates(certificate_file));
  ASSIGN_OR_RETURN(identity.key, ReadFile(key_file, kMebibyte));
  const Key key(
      PEM_read_bio_PrivateKey(MemoryBio(identity.key).get(), nullptr, nullptr, NoPassphrase()),
      EVP_PKEY_free);
  if (!key) return BadInput("{} holds no private key in PEM without a passphrase", key_file);
  if (X509_check_private_key(FirstCertificate(identity.certificates).get(), key.get()) != 1) {
    return BadInput("{} is not the key of {}", key_file, certificate_file);
  }
  return identity;
}

absl::StatusOr<std::string> ReadCaCertificates(const std::string& file) {
  ASSIGN_OR_RETURN(std::string pem, ReadFile(file, 4 * kMebibyte));
  if (!FirstCertificate(pem)) return BadInput("{} holds no certificate in PEM", file);
  return pem;
}

}  // namespace faultline
