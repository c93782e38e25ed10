// An RAII wrapper for OpenSSL's message digests.
#pragma once

#include <openssl/evp.h>

#include <memory>
#include <string>
#include <string_view>

namespace faultline::git {

// Hashes bytes incrementally with OpenSSL.
class Digest {
 public:
  explicit Digest(const EVP_MD* algorithm) { EVP_DigestInit(context_.get(), algorithm); }

  void Add(std::string_view bytes) { EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()); }

  // Returns the hash as raw bytes.
  std::string Finish() {
    std::string hash(EVP_MD_CTX_get_size(context_.get()), '\0');
    EVP_DigestFinal(context_.get(), reinterpret_cast<unsigned char*>(hash.data()), nullptr);
    return hash;
  }

 private:
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_ = {EVP_MD_CTX_new(),
                                                                      EVP_MD_CTX_free};
};

}  // namespace faultline::git
