#include "common/crypto/digest.h"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include "absl/strings/escaping.h"
#include "common/crypto/bytes.h"

namespace faultline {

Sha256Stream::Sha256Stream()
    : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free),
      ok_(context_ && EVP_DigestInit(context_.get(), EVP_sha256()) == 1) {}

void Sha256Stream::Add(std::string_view bytes) {
  ok_ = ok_ && EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1;
}

absl::StatusOr<std::string> Sha256Stream::Finish() {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  if (!ok_ || EVP_DigestFinal(context_.get(), AsMutableBytes(digest), nullptr) != 1) {
    return Fault("OpenSSL cannot compute SHA-256");
  }
  return absl::BytesToHexString(digest);
}

}  // namespace faultline
