#pragma once

#include <map>
#include <string>

#include "tests/fuzz/coordinator/tenant_client.h"

namespace faultline::fuzz {

// What every input starts from. The hostile tenant has a test in memory, a commit with checks and
// a receiver. Another tenant has a job with a running task.
struct Fixture {
  testing::MemoryStore store;
  TenantTokens hostile;
  // The hostile tenant's ids that differ from process to process, by the type of request that takes
  // one.
  std::map<std::string, std::string> ids;
  v1::LeaseId other_tenants_lease;
};
const Fixture& TheFixture();

}  // namespace faultline::fuzz
