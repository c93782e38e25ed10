#pragma once

#include <google/protobuf/message.h>

#include <set>
#include <string>

namespace faultline::coordinator {

// Adds to `digests` every string field of the record, at any depth, that has the form of an
// upload's digest. It uses reflection, so a new field or kind of job cannot lose its uploads by
// being left out here.
void CollectDigests(const google::protobuf::Message& record, std::set<std::string>& digests);

}  // namespace faultline::coordinator
