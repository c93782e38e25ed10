#include <memory>
#include <string>

#include "common/ids.h"
#include "common/limits.h"
#include "faultline/v1/job_service.pb.h"
#include "faultline/v1/runner_service.pb.h"
#include "tests/bench/fleet/hostile/attacks.h"

namespace faultline::bench {
namespace {

constexpr std::size_t kUploadBytes = 16 * kMebibyte;
// This limits the disk that a run needs, if the tenant's quota is higher.
constexpr int kMaxUploads = 128;

// Returns eight megabytes of repetitions of one empty message field.
std::string EmptyFields(char tag) {
  std::string bytes(8'000'000, '\0');
  for (std::size_t i = 0; i < bytes.size(); i += 2) bytes[i] = tag;
  return bytes;
}

// Sets the field as raw bytes, so that this program does not have to build the message.
void SetRawField(google::protobuf::Message& message, int number, const std::string& bytes) {
  message.GetReflection()->MutableUnknownFields(&message)->AddLengthDelimited(number, bytes);
}

void SendOversized(Attacker& attacker) {
  v1::CreateJobRequest empty_tests;
  SetRawField(empty_tests, v1::CreateJobRequest::kSpecFieldNumber, EmptyFields('\x4a'));
  v1::ExchangeRequest empty_failures;
  SetRawField(*empty_failures.add_completions()->mutable_result(), v1::TaskResult::kRunFieldNumber,
              EmptyFields((v1::RunResult::kFailuresFieldNumber << 3) | 2));
  attacker.Repeat(absl::Milliseconds(500), [&attacker, empty_tests, empty_failures] {
    attacker.Call("empty_fields", attacker.admin(), empty_tests);
    attacker.Call("empty_fields", attacker.runner(), empty_failures);
  });

  const auto huge = std::make_shared<v1::UploadRequest>();
  huge->mutable_content()->resize(128 * kMebibyte);
  attacker.Repeat(absl::Seconds(5), [&attacker, huge] {
    attacker.Call("oversized", Channel(attacker.admin().endpoint()), *huge);
  });
}

void FillUploads(Attacker& attacker) {
  const auto upload = std::make_shared<v1::UploadRequest>();
  upload->set_content(RandomContent(kUploadBytes));
  attacker.Repeat(absl::Milliseconds(250), [&attacker, upload, taken = 0]() mutable {
    if (taken == kMaxUploads) return;
    upload->mutable_content()->replace(0, 16, RandomHex(8));
    if (attacker.Call("upload", attacker.admin(), *upload)) ++taken;
  });
}

void ReadLargeJobs(Attacker& attacker) {
  attacker.Repeat(absl::Milliseconds(20), [&attacker, number = 0]() mutable {
    attacker.Call("list", attacker.admin(), v1::ListJobsRequest());
    // The largest jobs are among the first eight.
    v1::GetJobRequest request;
    request.set_id(std::to_string(number++ % 8 + 1));
    attacker.Call("get_job", attacker.admin(), request);
  });
}

}  // namespace

void SendCostlyRequests(Attacker& attacker) {
  SendOversized(attacker);
  FillUploads(attacker);
  ReadLargeJobs(attacker);
}

}  // namespace faultline::bench
