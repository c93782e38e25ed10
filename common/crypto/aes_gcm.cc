#include "common/crypto/aes_gcm.h"

#include <openssl/evp.h>
#include <openssl/rand.h>

#include <memory>

#include "common/crypto/bytes.h"

namespace faultline {
namespace {

constexpr int kNonceBytes = 12;
constexpr int kTagBytes = 16;

// One AES-256-GCM operation. Each method returns true on success.
class GcmCipher {
 public:
  enum class Direction { kDecrypt = 0, kEncrypt = 1 };

  bool Start(Direction direction, std::string_view key, std::string_view nonce,
             std::string_view context) {
    int ignored = 0;
    return cipher_ && key.size() == kAesKeyBytes &&
           EVP_CipherInit_ex(cipher_.get(), EVP_aes_256_gcm(), nullptr, AsBytes(key),
                             AsBytes(nonce), static_cast<int>(direction)) == 1 &&
           EVP_CipherUpdate(cipher_.get(), nullptr, &ignored, AsBytes(context),
                            static_cast<int>(context.size())) == 1;
  }

  // Encrypts or decrypts `input`. Decryption also verifies the tag.
  bool Transform(std::string_view input, std::string& output) {
    output.resize(input.size());
    int ignored = 0;
    return EVP_CipherUpdate(cipher_.get(), AsMutableBytes(output), &ignored, AsBytes(input),
                            static_cast<int>(input.size())) == 1 &&
           EVP_CipherFinal_ex(cipher_.get(), AsMutableBytes(output), &ignored) == 1;
  }

  bool GetTag(std::string& tag) {
    tag.resize(kTagBytes);
    return EVP_CIPHER_CTX_ctrl(cipher_.get(), EVP_CTRL_AEAD_GET_TAG, kTagBytes, tag.data()) == 1;
  }

  bool SetTag(std::string tag) {
    return EVP_CIPHER_CTX_ctrl(cipher_.get(), EVP_CTRL_AEAD_SET_TAG, kTagBytes, tag.data()) == 1;
  }

 private:
  std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> cipher_{EVP_CIPHER_CTX_new(),
                                                                          EVP_CIPHER_CTX_free};
};

}  // namespace

absl::StatusOr<std::string> AesGcmEncrypt(std::string_view key, std::string_view context,
                                          std::string_view plaintext) {
  std::string nonce(kNonceBytes, '\0');
  std::string ciphertext;
  std::string tag;
  GcmCipher cipher;
  if (RAND_bytes(AsMutableBytes(nonce), kNonceBytes) != 1 ||
      !cipher.Start(GcmCipher::Direction::kEncrypt, key, nonce, context) ||
      !cipher.Transform(plaintext, ciphertext) || !cipher.GetTag(tag)) {
    return Fault("OpenSSL cannot encrypt with AES-256-GCM");
  }
  return nonce + ciphertext + tag;
}

std::optional<std::string> AesGcmDecrypt(std::string_view key, std::string_view context,
                                         std::string_view encrypted) {
  if (encrypted.size() < kNonceBytes + kTagBytes) return std::nullopt;
  const std::string_view nonce = encrypted.substr(0, kNonceBytes);
  const std::string_view tag = encrypted.substr(encrypted.size() - kTagBytes);
  const std::string_view ciphertext =
      encrypted.substr(kNonceBytes, encrypted.size() - kNonceBytes - kTagBytes);
  std::string plaintext;
  GcmCipher cipher;
  if (!cipher.Start(GcmCipher::Direction::kDecrypt, key, nonce, context) ||
      !cipher.SetTag(std::string(tag)) || !cipher.Transform(ciphertext, plaintext)) {
    return std::nullopt;
  }
  return plaintext;
}

}  // namespace faultline
