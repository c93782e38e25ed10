// The addresses by which git names repositories.
#pragma once

#include <string>
#include <string_view>

#include "common/status.h"

namespace faultline::git {

struct Address {
  enum class Kind { kLocal, kHttps, kSsh };

  // Reads an absolute path, or a file, HTTPS or SSH address, `git@host:path` too. Bad input for any
  // other, for one with a password or token, and for one that a server might take for another.
  static absl::StatusOr<Address> Parse(std::string_view text);

  // Whether this is `outer` or lies beneath it. Local paths are compared with links resolved.
  bool IsWithin(const Address& outer) const;

  Kind kind;
  // As it was given.
  std::string text;
  // In lower case, with the port unless that is the usual one.
  std::string host;
  std::string path;
};

// The address without a password or token. An SSH user's name stays.
std::string WithoutCredentials(std::string_view address);

// Follows a submodule's `./` or `../` from its parent's address. Any other is returned as it is.
std::string ResolveAddress(std::string_view parent, std::string_view submodule);

}  // namespace faultline::git
