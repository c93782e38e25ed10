#include "coordinator/forge/github/app_jwt.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "common/messages.h"
#include "common/status.h"
#include "faultline/github/v1/rest.pb.h"

namespace faultline::github {
namespace {

// Keeps OpenSSL from asking for a passphrase on the terminal.
int NoPassphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) {
  return -1;
}

absl::StatusOr<std::string> SignRs256(std::string_view pem, const std::string& text) {
  // gRPC would read any error left in this thread's OpenSSL error queue.
  const absl::Cleanup clear_errors = ERR_clear_error;
  const std::unique_ptr<BIO, decltype(&BIO_free)> source(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      source ? PEM_read_bio_PrivateKey(source.get(), nullptr, NoPassphrase, nullptr) : nullptr,
      EVP_PKEY_free);
  if (!key || EVP_PKEY_get_base_id(key.get()) != EVP_PKEY_RSA) {
    return BadInput(
        "the private key is not an RSA key in PEM without a passphrase; use the file that GitHub "
        "made for the App");
  }

  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  std::size_t size = EVP_PKEY_get_size(key.get());
  std::string signature(size, '\0');
  if (EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key.get()) != 1 ||
      EVP_DigestSign(context.get(), reinterpret_cast<unsigned char*>(signature.data()), &size,
                     reinterpret_cast<const unsigned char*>(text.data()), text.size()) != 1) {
    return BadInput("the private key cannot sign with RS256");
  }
  signature.resize(size);
  return signature;
}

}  // namespace

absl::StatusOr<std::string> SignAppJwt(uint32_t app_id, std::string_view private_key,
                                       absl::Time now) {
  v1::Claims claims;
  claims.set_iat(absl::ToUnixSeconds(now - absl::Minutes(1)));
  claims.set_exp(absl::ToUnixSeconds(now + absl::Minutes(9)));
  claims.set_iss(std::to_string(app_id));
  ASSIGN_OR_RETURN(const std::string json, ToJson(claims));

  const std::string text = absl::WebSafeBase64Escape(R"({"alg":"RS256","typ":"JWT"})") + "." +
                           absl::WebSafeBase64Escape(json);
  ASSIGN_OR_RETURN(const std::string signature, SignRs256(private_key, text));
  return text + "." + absl::WebSafeBase64Escape(signature);
}

}  // namespace faultline::github
