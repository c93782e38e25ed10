// Making an evidence bundle from the store.
#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/evidence/bundle.h"

namespace faultline::coordinator {

// Makes the tenant's key if it has none yet.
absl::StatusOr<v1::EvidenceKey> GetEvidenceKey(const Caller& caller,
                                               const v1::GetEvidenceKeyRequest& request,
                                               Batch& batch);

// Checks the request, and notes it in the audit log.
absl::StatusOr<v1::EvidenceHeader> BeginEvidenceExport(const Caller& caller,
                                                       const v1::ExportEvidenceRequest& request,
                                                       Batch& batch);

// The snapshot must be from after BeginEvidenceExport.
absl::Status WriteEvidence(const Reader& snapshot, const v1::EvidenceHeader& header,
                           const BundleWriter::Sink& sink);

}  // namespace faultline::coordinator
