#pragma once

#include <map>
#include <string>

#include "tests/fuzz/coordinator/tenant_client.h"

namespace faultline::fuzz {

// The initial state for every input. The hostile tenant has a test in memory, a commit with checks,
// and a receiver. Another tenant has a job with a running task.
struct Fixture {
  testing::MemoryStore store;
  TenantTokens hostile;
  // The hostile tenant's randomly generated ids, by the type of the request that takes each.
  std::map<std::string, std::string> ids;
  v1::LeaseId other_tenants_lease;
};
const Fixture& SharedFixture();

}  // namespace faultline::fuzz
