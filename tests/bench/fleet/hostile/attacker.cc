#include "tests/bench/fleet/hostile/attacker.h"

#include <google/protobuf/empty.pb.h>

#include <random>
#include <utility>

#include "common/ids.h"
#include "common/overload.h"
#include "common/signals.h"
#include "faultline/v1/account_service.pb.h"
#include "faultline/v1/fleet_service.pb.h"
#include "faultline/v1/runner_service.pb.h"
#include "tests/support/testing.h"

namespace faultline::bench {
namespace {

template <typename Response, typename Request>
Response SetUpCall(const Endpoint& endpoint, const std::string& request) {
  Response response;
  testing::Must(Channel(endpoint).Call(testing::Parse<Request>(request), response, {}));
  return response;
}

Endpoint WithToken(Endpoint endpoint, const std::string& token) {
  endpoint.token = token;
  endpoint.tenant.clear();
  return endpoint;
}

Endpoint CreateAdmin(uint32_t port, const std::string& operator_token) {
  Endpoint endpoint = {.target = fmt::format("ipv4:127.0.0.1:{}", port), .token = operator_token};
  SetUpCall<v1::Tenant, v1::CreateTenantRequest>(endpoint, "name: 'hostile'");
  endpoint.tenant = "hostile";
  SetUpCall<v1::User, v1::SetUserRequest>(endpoint, "user { name: 'admin' role: ROLE_ADMIN }");
  return WithToken(
      endpoint, SetUpCall<v1::Token, v1::CreateTokenRequest>(endpoint, "user: 'admin'").secret());
}

Endpoint CreateRunner(const Endpoint& admin) {
  const auto invitation = SetUpCall<v1::Token, v1::CreateJoinTokenRequest>(
      admin, fmt::format("enrolment {{ pool: '{}' }}", Attacker::kPool));
  const auto joined =
      SetUpCall<v1::JoinResponse, v1::JoinRequest>(WithToken(admin, invitation.secret()), "");
  return WithToken(admin, joined.credential());
}

}  // namespace

std::string RandomContent(std::size_t size) {
  std::minstd_rand random(RandomNumber());
  std::string content(size, '\0');
  for (char& byte : content) byte = static_cast<char>(random() >> 8);
  return content;
}

Attacker::Attacker(const Ports& ports, const std::string& operator_token)
    : ports_(ports),
      admin_(CreateAdmin(ports.grpc, operator_token)),
      runner_(CreateRunner(admin_.endpoint())) {}

void Attacker::Repeat(absl::Duration pause, std::function<void()> attack) {
  threads_.emplace_back([this, pause, attack = std::move(attack)] {
    do {
      attack();
    } while (SleepFor(pause, stop()));
  });
}

bool Attacker::Call(const std::string& what, const Channel& channel,
                    const google::protobuf::Message& request, google::protobuf::Message& response) {
  absl::Status status;
  do {
    status = channel.Call(request, response, {.stop = stop()});
  } while (IsOverloaded(status) && SleepFor(absl::Milliseconds(100), stop()));
  const bool taken = status.ok();
  if (!stop_.stop_requested()) Count(what + (taken ? "_taken" : "_refused"));
  return taken;
}

bool Attacker::Call(const std::string& what, const Channel& channel,
                    const google::protobuf::Message& request) {
  google::protobuf::Empty ignored;
  return Call(what, channel, request, ignored);
}

void Attacker::Count(const std::string& what, double amount) {
  const absl::MutexLock lock(&mutex_);
  counts_[what] += amount;
}

Figures Attacker::Stop() {
  stop_.request_stop();
  threads_.clear();
  const absl::MutexLock lock(&mutex_);
  return counts_;
}

}  // namespace faultline::bench
