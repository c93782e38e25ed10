#include "coordinator/archive/upload_guard.h"

#include <optional>
#include <string>

#include "coordinator/store/keys.h"

namespace faultline::coordinator {
namespace {

bool StoresAnUpload(const Writes& writes) {
  const std::string of_nobody = keys::UploadTime("");
  const std::string kind = of_nobody.substr(0, of_nobody.find('/') + 1);
  const auto first = writes.lower_bound(kind);
  return first != writes.end() && first->first.starts_with(kind);
}

class GuardedStore final : public Store {
 public:
  GuardedStore(Store& store, absl::Mutex& uploads) : store_(store), uploads_(uploads) {}

  absl::StatusOr<std::optional<std::string>> Get(const std::string& key) const override {
    return store_.Get(key);
  }

  absl::Status Scan(const Range& range, const Visitor& visit) const override {
    return store_.Scan(range, visit);
  }

  absl::Status Commit(const Writes& writes, Durability durability) override {
    if (!StoresAnUpload(writes)) return store_.Commit(writes, durability);
    const absl::ReaderMutexLock lock(&uploads_);
    return store_.Commit(writes, durability);
  }

  std::unique_ptr<Reader> Snapshot() const override { return store_.Snapshot(); }

 private:
  Store& store_;
  absl::Mutex& uploads_;
};

}  // namespace

std::unique_ptr<Store> GuardUploads(Store& store, absl::Mutex& uploads) {
  return std::make_unique<GuardedStore>(store, uploads);
}

}  // namespace faultline::coordinator
