// The jobs that the coordinator makes up itself. They are admitted and metered like any other.
#pragma once

#include <cstdint>
#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/job_control.h"
#include "faultline/v1/memory_service.pb.h"

namespace faultline::coordinator {

// How the request id of a health check for a push begins. No caller may use it.
inline const std::string kInternalRequestPrefix = "faultline/";
absl::Status CheckNotInternalRequest(const std::string& request_id);

// A spec of no kind yet, for the repository's address and pool.
v1::JobSpec RepositorySpec(const v1::KnownRepository& repository);

// A spec of no kind yet, to run where and as the parent did.
v1::JobSpec FollowUpSpec(const v1::Job& parent);

// Who a job's follow-ups are started by.
Caller SubmitterOf(const JobRecords& job);

// Makes the spec one of this kind about the test.
void SetExamination(const v1::RememberedTest& test, v1::ExamineTestRequest::Kind kind,
                    v1::JobSpec& spec);

// The whole spec for a job of this kind about the test.
absl::StatusOr<v1::JobSpec> ExaminationSpec(const Reader& reader, const std::string& tenant,
                                            const v1::MemoryTest& test,
                                            v1::ExamineTestRequest::Kind kind,
                                            const std::string& session_id);

// Gives the spec the repository's tests that are not quarantined. Unproven ones are marked so.
absl::Status AddMemoryTests(const Reader& reader, const std::string& tenant,
                            const v1::KnownRepository& repository, v1::JobSpec& spec);

// Its verdict is kept with the test that `test_id` names, if any.
absl::StatusOr<const JobRecords*> StartJob(const Caller& caller, v1::JobSpec spec, Batch& batch,
                                           JobControl& jobs, const std::string& test_id = "",
                                           const std::string& request_id = "");

// A job that cannot be started becomes a warning on its parent.
absl::Status StartFollowUp(const JobRecords& parent, v1::JobSpec spec, Batch& batch,
                           JobControl& jobs, const std::string& test_id = "");

// Starts the test's re-proof for that week, unless it has had it or is skipped.
absl::StatusOr<v1::ExamineTestResponse> StartWeeklyReproof(const Caller& caller,
                                                           v1::MemoryTest test, uint32_t week,
                                                           const std::string& session_id,
                                                           Batch& batch, JobControl& jobs);

absl::StatusOr<v1::ExamineTestResponse> ExamineTest(const Caller& caller,
                                                    const v1::ExamineTestRequest& request,
                                                    Batch& batch, JobControl& jobs);

// Runs the repository's tests on a commit of its default branch, once. Returns the job's id, or an
// empty one if there are no tests.
absl::StatusOr<std::string> StartHealthCheck(const Caller& caller, const std::string& repository,
                                             const std::string& commit, const std::string& trigger,
                                             Batch& batch, JobControl& jobs);

}  // namespace faultline::coordinator
