// Flags that more than one program has.
#pragma once

#include <string>

#include "common/flags/command.h"
#include "common/logging.h"
#include "common/rpc/endpoint.h"

namespace faultline {

struct DaemonFlags {
  std::string http_listen;
  std::string log_format_name;

  // Unless it is given: text on a terminal, and JSON for whatever collects it otherwise.
  LogFormat log_format() const;
};

// Also lets each of the daemon's flags come from a variable or a file. Call it last.
void AddDaemonFlags(Command& daemon, DaemonFlags& flags);

// How to reach a coordinator, but for --server itself.
void AddEndpointFlags(Command& command, EndpointFlags& flags);

}  // namespace faultline
