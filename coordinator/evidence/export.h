// Exporting an evidence bundle (a signed file of tests, jobs and results, for auditors) from the
// store.
#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/evidence/bundle.h"

namespace faultline::coordinator {

// Returns the tenant's public key. Creates the key pair first if the tenant has none.
absl::StatusOr<v1::EvidenceKey> GetEvidenceKey(const Caller& caller,
                                               const v1::GetEvidenceKeyRequest& request,
                                               Batch& batch);

// Validates the request, records the export in the audit log, and returns the bundle's header.
absl::StatusOr<v1::EvidenceHeader> BeginEvidenceExport(const Caller& caller,
                                                       const v1::ExportEvidenceRequest& request,
                                                       Batch& batch);

// Writes the whole bundle to the sink. Take the snapshot after the batch of BeginEvidenceExport is
// committed, so that it has the signing key and the audit event.
absl::Status WriteEvidence(const Reader& snapshot, const v1::EvidenceHeader& header,
                           const BundleWriter::Sink& sink);

}  // namespace faultline::coordinator
