// Valid requests for the mutator to start from. They assume a ModelRepository, and a tenant whose
// first job has admitted a test to memory.
#pragma once

#include <google/protobuf/message.h>

#include <map>
#include <string>

#include "faultline/v1/job_service.pb.h"

namespace faultline::sim {

inline const std::string kHostileTenant = "rogue";

// A request for each kind of job, by the name of its field in JobSpec.
const std::map<std::string, v1::CreateJobRequest>& ExampleJobs();

// Fills in an example for an empty request of any type but CreateJobRequest. A request that needs
// no field stays empty.
void FillExample(google::protobuf::Message& request);

}  // namespace faultline::sim
