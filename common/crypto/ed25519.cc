#include "common/crypto/ed25519.h"

#include <openssl/evp.h>

#include <memory>

#include "absl/strings/escaping.h"
#include "common/crypto/bytes.h"
#include "common/ids.h"

namespace faultline {
namespace {

constexpr std::size_t kSignatureBytes = 64;

using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;
using Context = std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)>;

// Returns null if the key is malformed.
Key LoadKey(std::string_view hex, decltype(&EVP_PKEY_new_raw_public_key) load) {
  if (!IsHex(hex, 2 * kEd25519KeyBytes)) return {nullptr, EVP_PKEY_free};
  const std::string bytes = absl::HexStringToBytes(std::string(hex));
  return {load(EVP_PKEY_ED25519, nullptr, AsBytes(bytes), bytes.size()), EVP_PKEY_free};
}

}  // namespace

absl::StatusOr<std::string> Ed25519PublicKey(std::string_view private_key) {
  const Key key = LoadKey(private_key, EVP_PKEY_new_raw_private_key);
  std::string bytes(kEd25519KeyBytes, '\0');
  std::size_t size = bytes.size();
  if (!key || EVP_PKEY_get_raw_public_key(key.get(), AsMutableBytes(bytes), &size) != 1) {
    return Fault("the Ed25519 key is damaged");
  }
  return absl::BytesToHexString(bytes);
}

absl::StatusOr<std::string> Ed25519Sign(std::string_view private_key, std::string_view message) {
  const Key key = LoadKey(private_key, EVP_PKEY_new_raw_private_key);
  const Context context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  std::string signature(kSignatureBytes, '\0');
  std::size_t size = signature.size();
  if (!key || !context ||
      EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key.get()) != 1 ||
      EVP_DigestSign(context.get(), AsMutableBytes(signature), &size, AsBytes(message),
                     message.size()) != 1) {
    return Fault("cannot sign with the Ed25519 key");
  }
  return absl::BytesToHexString(signature);
}

bool Ed25519Verify(std::string_view public_key, std::string_view message,
                   std::string_view signature) {
  const Key key = LoadKey(public_key, EVP_PKEY_new_raw_public_key);
  const Context context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (!key || !context || !IsHex(signature, 2 * kSignatureBytes)) return false;
  const std::string bytes = absl::HexStringToBytes(std::string(signature));
  return EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
         EVP_DigestVerify(context.get(), AsBytes(bytes), bytes.size(), AsBytes(message),
                          message.size()) == 1;
}

}  // namespace faultline
