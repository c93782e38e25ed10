// The file format of an evidence bundle (a signed export of tests, jobs and results, for auditors):
// one line of JSON for each item, and then a seal that signs all of them. Neither the writer nor
// the reader holds more than one item in RAM.
#pragma once

#include <cstdint>
#include <functional>
#include <istream>
#include <string>
#include <string_view>

#include "common/crypto/digest.h"
#include "faultline/v1/evidence_service.pb.h"

namespace faultline::coordinator {

inline constexpr uint32_t kEvidenceVersion = 1;

using ItemVisitor = std::function<absl::Status(const v1::EvidenceItem&)>;

// Writes one bundle. Add the header first, and call Seal last.
class BundleWriter {
 public:
  // Receives the bundle in pieces of at most 1 MiB.
  using Sink = std::function<absl::Status(std::string_view)>;

  explicit BundleWriter(Sink sink) : sink_(std::move(sink)) {}

  absl::Status Add(const v1::EvidenceItem& item);
  // Signs the items, and passes the rest of the bundle to the sink.
  absl::Status Seal(std::string_view private_key);

 private:
  Sink sink_;
  Sha256Stream digest_;
  std::string buffer_;
};

// Calls `visit` with each item except the seal, starting with the header. The items can be trusted
// only if this returns OK. Errors:
//   InvalidArgument  The input is not a bundle, or has a later format version.
//   DataLoss         The input is damaged, or its signature does not match the key in its header.
absl::Status ReadBundle(std::istream& input, const ItemVisitor& visit);

}  // namespace faultline::coordinator
