// The methods of EvidenceService, which exports a signed bundle of records for auditors.

#include "coordinator/api/method.h"
#include "coordinator/evidence/export.h"

namespace faultline::coordinator {
namespace {

absl::Status ExportEvidence(const Backend& backend, const Call& call, const Send& send) {
  const auto begin = [&call](Batch& batch) {
    return BeginEvidenceExport(call.caller, call.As<v1::ExportEvidenceRequest>(), batch);
  };
  ASSIGN_OR_RETURN(const auto header,
                   backend.loop.Ask<v1::EvidenceHeader>(begin, call.caller.tenant));
  return WriteEvidence(*backend.store.Snapshot(), header, [&](std::string_view data) {
    RETURN_IF_ERROR(call.still_wanted());
    v1::ExportEvidenceResponse response;
    response.set_data(std::string(data));
    return send(response);
  });
}

}  // namespace

std::vector<Method> EvidenceMethods() {
  return {
      InLoop(Access::kViewer, GetEvidenceKey),
      Streaming<v1::ExportEvidenceRequest>(Access::kAdmin, ExportEvidence),
  };
}

}  // namespace faultline::coordinator
