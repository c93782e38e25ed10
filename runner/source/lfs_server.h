// Downloading from a Git LFS server through its batch API.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/git/address.h"
#include "runner/git/lfs_pointer.h"
#include "runner/source/source_repository.h"

namespace faultline::runner {

// Every address is HTTPS and is checked as if the job had named it, and all calls together end at
// the fetch timeout. What another try would not mend is bad input.
class LfsServer {
 public:
  struct Download {
    std::string url;
    std::map<std::string, std::string> headers;
    bool needs_login = false;
  };

  // `endpoint` is as `lfs.url` would give it. The context must outlive this.
  LfsServer(const SourceContext& context, std::string endpoint);

  // How to get each object, or why the server will not give it, by oid.
  absl::StatusOr<std::map<std::string, absl::StatusOr<Download>>> Locate(
      const std::vector<git::LfsPointer>& objects) const;

  // Creates the file, and checks its size and SHA-256.
  absl::Status Get(const git::LfsPointer& object, const Download& download,
                   const fs::path& file) const;

 private:
  const SourceContext& context_;
  std::string endpoint_;
  absl::Time deadline_;
};

// Where Git LFS looks for the server of a remote repository. For SSH that is HTTPS on its host.
std::string DefaultLfsEndpoint(const git::Address& repository);

}  // namespace faultline::runner
