// Recognising credentials in what a script prints and in what it leaves behind.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"

namespace faultline::runner {

class Secrets {
 public:
  // Anything shorter would be found where it is not.
  static constexpr std::size_t kMinSecretBytes = 8;

  // Looks for each line of the value or, of an address, for its password. Bad input if that leaves
  // nothing long enough.
  absl::Status Add(std::string_view value);

  // A path within the folder whose name or content holds a secret. No link is followed.
  absl::StatusOr<std::optional<fs::path>> FindIn(const fs::path& folder) const;

  std::string Masked(std::string_view text) const;

  // Masks them in a stream, however it is cut into pieces.
  class Mask {
   public:
    // The secrets must outlive it.
    explicit Mask(const Secrets& secrets) : secrets_(secrets) {}

    // Returns as much as is known to be safe.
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

  // The longest first.
  std::vector<std::string> values_;
};

}  // namespace faultline::runner
