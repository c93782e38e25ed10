// Incremental hashing. To hash one string, use Sha256 in common/ids.h.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/status.h"

struct evp_md_ctx_st;

namespace faultline {

// Computes the SHA-256 of content that is added in pieces.
class Sha256Stream {
 public:
  Sha256Stream();

  void Add(std::string_view bytes);

  // Returns the digest in lower-case hex. Do not call Add afterwards.
  absl::StatusOr<std::string> Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
  bool ok_;
};

}  // namespace faultline
