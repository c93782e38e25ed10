// Finds credentials in a script's output and in the files that it writes.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"

namespace faultline::runner {

// A set of secret values to search for and to mask.
class Secrets {
 public:
  // Shorter values are refused, since they would match unrelated text.
  static constexpr std::size_t kMinSecretBytes = 8;

  // Registers each line of the value and, for a URL, also its password. Returns InvalidArgument if
  // none of these is long enough.
  absl::Status Add(std::string_view value);

  // Returns a path within the folder whose name or content contains a secret, or nullopt. Follows
  // no symlink.
  absl::StatusOr<std::optional<fs::path>> FindIn(const fs::path& folder) const;

  std::string Masked(std::string_view text) const;

  // Masks the secrets in a stream, even if a secret spans two pieces.
  class Mask {
   public:
    // `secrets` must outlive this object.
    explicit Mask(const Secrets& secrets) : secrets_(secrets) {}

    // Returns the masked text, except for a tail that could be the start of a secret.
    std::string Add(std::string_view piece);
    std::string Finish() { return TakeAllBut(0); }

   private:
    std::string TakeAllBut(std::size_t kept);

    const Secrets& secrets_;
    std::string pending_;
  };

 private:
  bool OccurIn(std::string_view text) const;
  absl::StatusOr<bool> OccurInFile(const fs::path& path) const;
  std::size_t longest() const { return values_.empty() ? 0 : values_.front().size(); }

  // The values to search for, longest first.
  std::vector<std::string> values_;
};

}  // namespace faultline::runner
