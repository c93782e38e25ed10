// How the command line shows each kind of job.
#pragma once

#include <optional>

#include "cli/view/page.h"
#include "faultline/v1/job.pb.h"

namespace faultline::cli {

struct JobKindView {
  // Adds what the page shows of the job besides Job.findings. Also called for open jobs.
  void (*add_details)(Page& page, const v1::Job& job);
  // Verdicts that usually give the exit code for "no conclusion", but count as success or failure
  // for this kind of job. For example, SKIPPED is a success for a pre-merge check.
  std::optional<v1::Verdict> also_good;
  std::optional<v1::Verdict> also_bad;
};

JobKindView ViewOfKind(const v1::JobSpec& spec);

// Adds Job.findings, if the job has any.
void AddFindings(Page& page, const v1::Job& job);

}  // namespace faultline::cli
