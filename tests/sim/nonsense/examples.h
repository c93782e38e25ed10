// Sound requests, for mutation to start from. They fit a ModelRepository, and a tenant whose first
// job has admitted a test to memory.
#pragma once

#include <google/protobuf/message.h>

#include <map>
#include <string>

#include "faultline/v1/job_service.pb.h"

namespace faultline::sim {

inline const std::string kHostileTenant = "rogue";

// A request for each kind of job, by the name of its field in JobSpec.
const std::map<std::string, v1::CreateJobRequest>& ExampleJobs();

// Fills in an empty request of any type but CreateJobRequest. One that needs no field stays empty.
void FillExample(google::protobuf::Message& request);

}  // namespace faultline::sim
