#pragma once

#include <google/protobuf/message.h>

#include <set>
#include <string>

namespace faultline::coordinator {

// Adds to `digests` every string field of the record, at any depth, that has the form of an
// upload's digest. Uploads that no record refers to are eventually deleted. This uses Protobuf
// reflection instead of a list of fields, so that a new field cannot be forgotten and have its
// uploads deleted.
void CollectDigests(const google::protobuf::Message& record, std::set<std::string>& digests);

}  // namespace faultline::coordinator
