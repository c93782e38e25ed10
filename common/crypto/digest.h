#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/status.h"

struct evp_md_ctx_st;

namespace faultline {

// The SHA-256 of content that comes in pieces.
class Sha256Stream {
 public:
  Sha256Stream();

  void Add(std::string_view bytes);

  // In lower-case hex. Nothing may be added afterwards.
  absl::StatusOr<std::string> Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
  bool ok_;
};

}  // namespace faultline
