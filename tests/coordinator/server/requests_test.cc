// Tests the checks that refuse a request before it reaches the loop.

#include <google/protobuf/empty.pb.h>

#include "common/capabilities.h"
#include "common/field_ranges.h"
#include "common/limits.h"
#include "common/messages.h"
#include "coordinator/api/request_limits.h"
#include "faultline/v1/job_service.pb.h"
#include "faultline/v1/runner_service.pb.h"
#include "tests/coordinator/server/two_tenants.h"

namespace faultline::testing {
namespace {

std::string Repeated(const std::string& text, int times) {
  std::string repeated;
  for (int i = 0; i < times; ++i) repeated += text;
  return repeated;
}

std::string OwnTest(int id, const std::string& fields) {
  return fmt::format("tests {{ id: '{}' command {{ argv: 'pytest' }} {} }}", id, fields);
}

class Requests : public TwoTenants {
 protected:
  absl::Status Send(const std::string& token, const google::protobuf::Message& request) const {
    google::protobuf::Empty response;
    return coordinator_.ChannelFor(token).Call(request, response, {.timeout = absl::Minutes(2)});
  }

  // Returns a request whose field number `field` has these raw bytes.
  template <typename Request>
  static Request WithRawField(int field, const std::string& bytes) {
    Request request;
    request.GetReflection()->MutableUnknownFields(&request)->AddLengthDelimited(field, bytes);
    return request;
  }

  const std::string commit_ = std::string(40, 'a');
  const std::string fixed_ = "fix_commit: '" + commit_ + "' ";
  const std::string guard_ = "guard { head: 'h' own_tests: true } ";
};

TEST_F(Requests, EveryMethodHasASizeLimit) {
  v1::GetJobRequest request;
  request.set_id(std::string(kMebibyte, '1'));
  EXPECT_TRUE(IsBadInput(Send(greedy_, request), "a GetJobRequest may be at most 128 KiB"));
  EXPECT_THAT(Post(greedy_, "GetJob", std::string(kMebibyte, ' ')), StartsWith("HTTP/1.1 413"));

  v1::AppendLogRequest log;
  log.set_data(std::string(3 * kMebibyte, 'x'));
  EXPECT_TRUE(IsBadInput(Send(JoinRunner(greedy_), log), "too large"));
}

TEST_F(Requests, AHugeRequestIsRefusedWhileItArrives) {
  v1::UploadRequest request;
  request.mutable_content()->resize(256 * kMebibyte);
  EXPECT_TRUE(IsBadInput(Send(greedy_, request), "too large"));
  EXPECT_TRUE(absl::IsUnauthenticated(Send("wrong", request)));

  request.mutable_content()->resize(kMaxUploadBytes);
  EXPECT_TRUE(Send(greedy_, request).ok());
}

TEST_F(Requests, AnUnauthenticatedCallIsRefusedBeforeItsBodyArrives) {
  RawClient client(web_->port());
  EXPECT_THAT(client.Send(PostHead("Upload", "wrong", 1000)).ReadToEnd(),
              StartsWith("HTTP/1.1 401"));
}

TEST_F(Requests, EmptyMessagesAreRefusedUnparsed) {
  const std::string empty_test("\x4a\x00", 2);
  for (const int count : {50'000, 4'000'000}) {
    const auto request = WithRawField<v1::CreateJobRequest>(1, Repeated(empty_test, count));
    EXPECT_TRUE(IsBadInput(Send(greedy_, request), "too many fields"));
  }
  EXPECT_THAT(
      Post(greedy_, "CreateJob", R"({"spec":{"tests":[)" + Repeated("{},", 50'000) + "{}]}}"),
      HasSubstr("too many fields"));

  const std::string empty_completions = Repeated(std::string("\x2a\x00", 2), 4'000'000);
  EXPECT_TRUE(IsBadInput(
      coordinator::EstimateParsedSize(*v1::ExchangeRequest::descriptor(), empty_completions)
          .status(),
      "too many fields"));
  const std::string exchange = "session_id: 's' sequence: 1 " + Repeated("running {} ", 5000);
  EXPECT_TRUE(
      IsBadInput(coordinator_.Call(JoinRunner(greedy_), "Exchange", exchange).status, "leases"));
}

TEST_F(Requests, TheEstimatedParsedSizeIsCloseToTheRealOne) {
  const auto request = Parse<v1::CreateJobRequest>(
      "spec { " + Repeated(OwnTest(1, fixed_ + "test_files: 'tests/test_a.py'"), 100) + " }");
  const std::size_t estimate =
      Must(coordinator::EstimateParsedSize(*request.GetDescriptor(), request.SerializeAsString()));
  EXPECT_GT(estimate, request.SpaceUsedLong() * 2 / 3);
  EXPECT_LT(estimate, request.SpaceUsedLong() * 3 / 2);
}

TEST_F(Requests, LargeRealisticRequestsAreAccepted) {
  const std::string digest = coordinator_.Call(greedy_, "Upload", "content: 'x'")["digest"];
  std::string guard = guard_;
  for (int id = 1; id <= 3000; ++id) {
    const std::string path = fmt::format("'services/billing/tests/unit/test_invoice_{}.py'", id);
    guard += OwnTest(id, fmt::format("{0} name: {1} test_files: {1} source_files: {1} copies {{ "
                                     "path: {1} digest: '{2}' }} failures {{ case_id: {1} }}",
                                     fixed_, path, digest));
  }
  EXPECT_EQ(Submit(greedy_, guard)["state"], "JOB_STATE_OPEN");

  const std::string recipe = "recipes { label: 'a' splice { path: 'a' old_text: '1' } }";
  const std::string recipes = "command { argv: 'true' } recipes { " + Repeated(recipe, 1000) + "}";
  EXPECT_EQ(Submit(greedy_, recipes)["state"], "JOB_STATE_OPEN");
}

TEST_F(Requests, TimesAndEnumsMustBeInRange) {
  EXPECT_TRUE(IsBadInput(Submit(greedy_, "backfill { since { seconds: 1700000000000 } }").status,
                         "BackfillSpec.since is not in the years 1 to 9999"));
  EXPECT_THAT(Post(greedy_, "ListJobs"), StartsWith("HTTP/1.1 200"));
  EXPECT_TRUE(IsBadInput(
      coordinator_.Call(greedy_, "CreateToken", "lifetime { seconds: 60 nanos: -1 }").status,
      "lifetime is not a valid Duration"));
  EXPECT_TRUE(
      IsBadInput(coordinator_.Call(greedy_, "ListTests", "guarding: 99").status, "value 99"));
  EXPECT_THAT(Post(greedy_, "ListIncidents", R"({"state": 99})"), HasSubstr("value 99"));
}

TEST_F(Requests, AResultOutOfRangeAffectsOnlyItsTask) {
  Must(Submit(greedy_, kJobSpec).status);
  const Channel runner = coordinator_.ChannelFor(JoinRunner(greedy_));
  auto request = Parse<v1::ExchangeRequest>("session_id: 's' sequence: 1 profile { slots: 1 }");
  for (const std::string& known : KnownCapabilities()) {
    request.mutable_profile()->add_capabilities(known);
  }
  v1::ExchangeResponse response;
  while (response.grants().empty()) {
    Must(runner.Call(request, response, {}));
    request.set_sequence(request.sequence() + 1);
  }

  v1::Completion& completion = *request.add_completions();
  *completion.mutable_lease() = response.grants(0).lease();
  *completion.mutable_result() = Parse<v1::TaskResult>(
      fmt::format("inspect {{ fix {{ commit {{ id: '{0}' time {{ seconds: 1700000000000 }} }} "
                  "before {{ id: '{0}' }} }} }}",
                  commit_));
  EXPECT_TRUE(runner.Call(request, response, {}).ok());
  const CallResult job = coordinator_.Call(greedy_, "GetJob", "id: '1'");
  EXPECT_EQ(job["state"], "JOB_STATE_OPEN");
  EXPECT_THAT(job.text, Not(HasSubstr("1700000000000")));
}

TEST(StoredTimes, ATimeOutOfRangeIsOmittedFromJson) {
  const auto page = Parse<v1::ListJobsResponse>(
      "jobs { id: '1' spec { backfill { since { seconds: 1700000000000 } on: 'main' } } "
      "create_time { seconds: 60 } sandbox_time { seconds: 1 nanos: -1 } }");
  EXPECT_EQ(Must(WriteJson(page)), R"({"jobs":[{"id":"1","spec":{"backfill":{"on":"main"}},)"
                                   R"("createTime":"1970-01-01T00:01:00Z"}]})");
  EXPECT_TRUE(ToJson(page).ok());
}

TEST_F(Requests, EveryPartOfASpecIsChecked) {
  const std::string recipes = "command { argv: 'true' } recipes { recipes { problem: 'p' } ";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {guard_ + OwnTest(1, "fix_commit: 'aaaaaaaé'"), "not a full commit id"},
      {guard_ + OwnTest(1, fixed_ + "before_commit: 'HEAD'"), "not a full commit id"},
      {guard_ + OwnTest(1, fixed_ + "test_files: '../x'"), "not inside the repository"},
      {guard_ + OwnTest(1, fixed_ + "copies { path: 'x' digest: '../y' }"), "not a digest"},
      {guard_ + OwnTest(1, fixed_) + OwnTest(1, fixed_), "an id of its own"},
      {guard_ + "tests { id: '1' command { directory: '/etc' } }", "not inside the repository"},
      {"time_travel { fix { revision: '" + std::string(1001, 'r') + "' } }", "at most 1000"},
      {"gate { head: 'a\\0b' }", "NUL"},
      {"mutation { fix { drafts { path: '/x' } } }", "not inside the repository"},
      {kJobSpec + " repository { packs: 'x' }", "not a digest"},
      {kJobSpec + " project { limits { timeout { seconds: -1 } } }", "must be positive"},
      {kJobSpec + " project { services { port: 70000 } }", "not a port"},
      {kJobSpec + " project { include_ignored: '../secrets' }", "not inside the repository"},
      {"fault { fault_switch { env { key: 'A=B' } } }", "cannot be passed as a variable"},
      {recipes + "snapshot { commit: 'main' } }", "not a full commit id"},
      {recipes + "snapshot { edits {} } }", "an edit of the tree is empty"},
      {recipes + "recipes { splice { path: '../x' } } }", "not inside the repository"},
  };
  for (const auto& [spec, message_part] : cases) {
    EXPECT_TRUE(IsBadInput(Submit(greedy_, spec).status, message_part)) << spec;
  }
}

}  // namespace
}  // namespace faultline::testing
