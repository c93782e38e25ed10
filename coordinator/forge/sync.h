#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "coordinator/forge/connection.h"

namespace faultline::coordinator {

// Runs a change in the loop, and waits until it is on disk. An error that is no failure of the
// store only refuses the change.
using Apply = std::function<absl::Status(const Event&)>;

struct SyncTarget {
  std::string tenant;
  ForgeRecord record;
  std::string repository;
  github::Slug slug;
};

// Whether trying again soon may help.
bool IsTransient(const absl::Status& status);

// Brings a repository's forge and its memory into agreement, from the present state of both: starts
// and reports checks, gives incidents their merged fixes, and offers tests. Webhooks, the feed and
// the poll all lead here, and it is safe to repeat. It does what it can, and returns the problem
// that most calls for another try.
absl::Status Synchronize(const SyncTarget& target, const Reader& store, const Apply& apply,
                         github::Session& session, const std::stop_token& stop);

}  // namespace faultline::coordinator
