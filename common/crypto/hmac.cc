#include "common/crypto/hmac.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <cstdio>
#include <cstdlib>

#include "absl/strings/escaping.h"
#include "common/crypto/bytes.h"

namespace faultline {

std::string HmacSha256(std::string_view key, std::string_view message) {
  std::string mac(SHA256_DIGEST_LENGTH, '\0');
  // OpenSSL treats a null key as missing, and an empty string_view may have a null pointer.
  if (EVP_Q_mac(nullptr, "HMAC", nullptr, "SHA256", nullptr, key.empty() ? "" : key.data(),
                key.size(), AsBytes(message), message.size(), AsMutableBytes(mac), mac.size(),
                nullptr) == nullptr) {
    // Abort, because continuing would accept a guessable signature.
    std::fputs("faultline: OpenSSL cannot compute HMAC-SHA256\n", stderr);
    std::abort();
  }
  return absl::BytesToHexString(mac);
}

bool ConstantTimeEquals(std::string_view left, std::string_view right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

}  // namespace faultline
