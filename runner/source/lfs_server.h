// Downloads from a Git LFS server through its batch API.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/git/address.h"
#include "runner/git/lfs_pointer.h"
#include "runner/source/source_repository.h"

namespace faultline::runner {

// A client of one Git LFS server. Every URL, including those that the server supplies, must be
// HTTPS and pass the runner's list of allowed repositories. All calls share one fetch timeout.
// Errors that a retry would not fix are InvalidArgument.
class LfsServer {
 public:
  struct Download {
    std::string url;
    std::map<std::string, std::string> headers;
    bool needs_login = false;
  };

  // `endpoint` has the form of git's `lfs.url`. `context` must outlive this object.
  LfsServer(const SourceContext& context, std::string endpoint);

  // Returns, by oid, how to download each object or why the server refuses it.
  absl::StatusOr<std::map<std::string, absl::StatusOr<Download>>> Locate(
      const std::vector<git::LfsPointer>& objects) const;

  // Downloads an object into a new file, and verifies its size and SHA-256.
  absl::Status Get(const git::LfsPointer& object, const Download& download,
                   const fs::path& file) const;

 private:
  const SourceContext& context_;
  std::string endpoint_;
  absl::Time deadline_;
};

// Returns the URL at which Git LFS looks for a remote repository's server. For an SSH address, it
// is an HTTPS URL on the same host.
std::string DefaultLfsEndpoint(const git::Address& repository);

}  // namespace faultline::runner
