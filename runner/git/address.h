// Parses and compares the addresses of git repositories.
#pragma once

#include <string>
#include <string_view>

#include "common/status.h"

namespace faultline::git {

// The address of a repository, in a form that a runner supports.
struct Address {
  enum class Kind { kLocal, kHttps, kSsh };

  // Parses an absolute path, a file, HTTPS or SSH URL, or `git@host:path`. Returns InvalidArgument
  // for any other form, for an address with a password or token, and for a path that a server might
  // resolve to another repository.
  static absl::StatusOr<Address> Parse(std::string_view text);

  // Returns whether this address is `outer` or lies beneath it. Local paths are compared with
  // symlinks resolved.
  bool IsWithin(const Address& outer) const;

  Kind kind;
  // The address as it was passed to Parse.
  std::string text;
  // The host in lower case, followed by the port unless that is the default.
  std::string host;
  std::string host_without_port;
  std::string path;
};

// Returns the address without its password or token. An SSH user name is kept.
std::string WithoutCredentials(std::string_view address);

// Resolves a submodule address that starts with `./` or `../` against its parent's address. Returns
// any other address unchanged.
std::string ResolveAddress(std::string_view parent, std::string_view submodule);

}  // namespace faultline::git
