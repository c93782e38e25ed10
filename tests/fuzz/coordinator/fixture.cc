#include "tests/fuzz/coordinator/fixture.h"

#include <fmt/core.h>

#include "common/text.h"
#include "coordinator/startup/bootstrap.h"
#include "coordinator/startup/format.h"
#include "faultline/v1/fleet_service.pb.h"
#include "faultline/v1/notification_service.pb.h"
#include "tests/sim/generators/examples.h"
#include "tests/support/testing.h"

namespace faultline::fuzz {
namespace {

using testing::Must;
using testing::Parse;

template <typename Request>
Request Example() {
  Request request;
  sim::FillExample(request);
  return request;
}

// Initialises the store, and returns the operator's token.
std::string Bootstrap(testing::MemoryStore& store) {
  Must(coordinator::EnsureFormat(store, 1));
  const TempFolder folder = testing::Scratch();
  const fs::path file = folder.path() / "admin.token";
  Must(coordinator::EnsureAdminToken(store, file));
  return std::string(Trim(Must(ReadFile(file))));
}

// Creates a tenant, and returns its tokens and the id of its runner.
std::pair<TenantTokens, std::string> AddTenant(CheckedCoordinator& coordinator,
                                               const std::string& operator_token,
                                               const std::string& name) {
  Must(coordinator.Call({.token = operator_token},
                        Parse<v1::CreateTenantRequest>(fmt::format("name: '{}'", name))));
  TenantTokens tokens = {
      .tenant = name, .operator_token = operator_token, .admin_token = operator_token};
  const auto client = [&] { return TenantClient(coordinator, tokens); };

  Must(client().Call(Parse<v1::SetUserRequest>("user { name: 'admin' role: ROLE_ADMIN }")));
  tokens.admin_token =
      Must(client().CallFor<v1::Token>(Parse<v1::CreateTokenRequest>("user: 'admin'"))).secret();
  tokens.join_token =
      Must(client().CallFor<v1::Token>(Parse<v1::CreateJoinTokenRequest>("reusable: true")))
          .secret();
  const auto joined = Must(client().CallFor<v1::JoinResponse>(v1::JoinRequest()));
  tokens.runner_token = joined.credential();
  return {tokens, joined.runner_id()};
}

Fixture MakeFixture() {
  Fixture fixture;
  const std::string operator_token = Bootstrap(fixture.store);
  CheckedCoordinator coordinator(fixture.store);

  TenantClient other(coordinator, AddTenant(coordinator, operator_token, "shop").first);
  Must(other.Call(sim::ExampleJobs().at("bisection")));
  Must(other.Call(other.NextExchange()));
  fixture.other_tenants_lease = other.grants().at(0).lease();

  const auto [tokens, runner] = AddTenant(coordinator, operator_token, sim::kHostileTenant);
  fixture.hostile = tokens;
  TenantClient hostile(coordinator, tokens);
  Must(hostile.Call(Example<v1::SetUserRequest>()));
  const auto token = Must(hostile.CallFor<v1::Token>(Parse<v1::CreateTokenRequest>("user: 'ada'")));
  const auto receiver = Must(hostile.CallFor<v1::Receiver>(Example<v1::CreateReceiverRequest>()));
  for (const char* kind : {"time_travel", "guard", "gate"}) {
    Must(hostile.Call(sim::ExampleJobs().at(kind)));
    hostile.CompleteAllTasks();
  }
  fixture.ids = {{"RevokeTokenRequest", token.id()},
                 {"DrainRunnerRequest", runner},
                 {"RevokeRunnerRequest", runner},
                 {"DeleteReceiverRequest", receiver.id()},
                 {"TestReceiverRequest", receiver.id()}};
  fixture.store = coordinator.Finish();
  return fixture;
}

}  // namespace

const Fixture& SharedFixture() {
  static const Fixture fixture = MakeFixture();
  return fixture;
}

}  // namespace faultline::fuzz
