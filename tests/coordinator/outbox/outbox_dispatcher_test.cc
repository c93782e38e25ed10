// Tests OutboxDispatcher with the real loop and store.
#include "coordinator/outbox/dispatcher/outbox_dispatcher.h"

#include "common/signals.h"
#include "coordinator/accounts/tenants.h"
#include "coordinator/startup/format.h"
#include "coordinator/store/rocks/rocks_store.h"
#include "tests/coordinator/support/rig.h"

namespace faultline::coordinator {
namespace {

using testing::ElementsAre;
using testing::Eventually;
using testing::IsEmpty;
using testing::Must;
using testing::Parse;
using testing::Scratch;

class OutboxDispatcherTest : public ::testing::Test {
 protected:
  OutboxDispatcherTest() {
    Must(EnsureFormat(*store_, 1));
    Start();
    ChangeAcme(CreateTenant);
  }

  ~OutboxDispatcherTest() override { Stop(); }

  void Start() {
    outbox_dispatcher_.emplace(*store_);
    const auto on_commit = [this](const Effects& effects, auto) {
      outbox_dispatcher_->OnCommit(effects.writes);
    };
    loop_.emplace(
        Must(Core::Recover(*store_, {}, 1, Now())), *store_,
        Loop::Hooks{on_commit, [](const absl::Status& status) { ADD_FAILURE() << status; }});
    outbox_dispatcher_->Start({{"post", std::bind_front(&OutboxDispatcherTest::Send, this)}},
                              *loop_);
  }

  void Stop() {
    outbox_dispatcher_->Stop();
    loop_->Stop();
  }

  template <typename Request, typename... Control>
  void ChangeAcme(absl::StatusOr<v1::Tenant> (*change)(const Caller&, const Request&, Batch&,
                                                       Control&...)) {
    Must(loop_->Ask<v1::Tenant>([change](Batch& batch, Control&... control) {
      return change({}, Parse<Request>("name: 'acme'"), batch, control...);
    }));
  }

  void Add(const std::string& tenant, const std::string& key, const std::string& payload) {
    Must(loop_->Ask<bool>(
        [&](Batch& batch) { return Enqueue(batch, {tenant, "post", key}, payload); }));
  }

  // The first attempt to send "hang" blocks until the dispatcher stops, and the first to send
  // "fail" fails.
  DeliveryResult Send(const Delivery& delivery, const Reader& /*store*/,
                      const std::stop_token& stop) {
    if (delivery.attempt == 1 && delivery.payload == "hang") {
      ++hanging_;
      SleepFor(absl::InfiniteDuration(), stop);
      return DeliveryResult::Retry("stopped");
    }
    if (delivery.attempt == 1 && delivery.payload == "fail") return DeliveryResult::Retry("busy");
    const absl::MutexLock lock(&mutex_);
    sent_.push_back(delivery.payload);
    return DeliveryResult::Done();
  }

  std::vector<std::string> AwaitSent(std::size_t at_least) {
    const auto read = [this] {
      const absl::MutexLock lock(&mutex_);
      return sent_;
    };
    EXPECT_TRUE(Eventually([&] { return read().size() >= at_least; }));
    return read();
  }

  TempFolder folder_ = Scratch();
  std::unique_ptr<Store> store_ = Must(OpenRocksStore(folder_.path()));
  std::optional<OutboxDispatcher> outbox_dispatcher_;
  std::optional<Loop> loop_;
  std::atomic<int> hanging_ = 0;
  absl::Mutex mutex_;
  std::vector<std::string> sent_;
};

TEST_F(OutboxDispatcherTest, RetriesAndKeepsALanesOrder) {
  for (const char* payload : {"one", "fail", "three"}) Add("acme", "a", payload);
  EXPECT_THAT(AwaitSent(3), ElementsAre("one", "fail", "three"));
}

TEST_F(OutboxDispatcherTest, ATenantsSlowReceiversDoNotDelayAnotherTenant) {
  for (int i = 0; i < 20; ++i) Add("acme", std::to_string(i), "hang");
  Add(kDefaultTenant, "a", "mine");
  EXPECT_THAT(AwaitSent(1), ElementsAre("mine"));
  EXPECT_FALSE(outbox_dispatcher_->Drain(absl::Milliseconds(1)));
}

TEST_F(OutboxDispatcherTest, AnInterruptedAttemptIsRepeatedAfterARestartEvenIfTheEntryIsTooOld) {
  Stop();
  Batch long_ago(*store_, {.wall = Now().wall - 2 * kMaxOutboxEntryAge});
  Must(Enqueue(long_ago, {"acme", "post", "a"}, "hang"));
  Must(store_->Commit(std::move(long_ago).Finish().writes, Durability::kSynced));
  Start();
  ASSERT_TRUE(Eventually([this] { return hanging_ == 1; }));
  Stop();
  Start();
  EXPECT_THAT(AwaitSent(1), ElementsAre("hang"));
}

TEST_F(OutboxDispatcherTest, SendsNothingUntilATenantIsResumed) {
  ChangeAcme(SuspendTenant);
  Add("acme", "a", "held");
  ASSERT_TRUE(outbox_dispatcher_->Drain(absl::Minutes(2)));
  EXPECT_THAT(AwaitSent(0), IsEmpty());

  ChangeAcme(ResumeTenant);
  ASSERT_TRUE(outbox_dispatcher_->Drain(absl::Minutes(2)));
  EXPECT_THAT(AwaitSent(0), ElementsAre("held"));
}

}  // namespace
}  // namespace faultline::coordinator
