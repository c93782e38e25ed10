#pragma once

#include <openssl/evp.h>

#include <memory>
#include <string>
#include <string_view>

namespace faultline::git {

// A hash of bytes that come in pieces.
class Digest {
 public:
  explicit Digest(const EVP_MD* algorithm) { EVP_DigestInit(context_.get(), algorithm); }

  void Add(std::string_view bytes) { EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()); }

  // As raw bytes.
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
