#include "coordinator/store/rocks/rocks_store.h"

#include <rocksdb/db.h>
#include <rocksdb/env.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/rate_limiter.h>
#include <rocksdb/snapshot.h>
#include <rocksdb/table.h>
#include <rocksdb/write_batch.h>

#include <array>
#include <cstdarg>
#include <cstdio>

#include "common/logging.h"

namespace faultline::coordinator {
namespace {

absl::Status FromRocks(const rocksdb::Status& status) {
  return status.ok() ? absl::OkStatus() : Fault("the store failed: {}", status.ToString());
}

// Replaces RocksDB's log file, whose writer aborts the process when the disk is full.
class ErrorLog final : public rocksdb::Logger {
 public:
  ErrorLog() : Logger(rocksdb::ERROR_LEVEL) {}

  using Logger::Logv;
  void Logv(const char* format, va_list arguments) override {
    std::array<char, 1000> line{};
    if (vsnprintf(line.data(), line.size(), format, arguments) < 0) return;
    Log(LogLevel::kError, "the store: {}", line.data());
  }
};

// Rate-limits flushes and compactions, and syncs them in small steps. A sync of the write-ahead log
// would otherwise wait behind their bursts of writes.
void SmoothBackgroundWrites(rocksdb::Options& options) {
  constexpr int64_t kMaxBytesPerSecond = int64_t{512} << 20;
  constexpr int64_t kRefillMicroseconds = 2000;
  constexpr int32_t kDefaultFairness = 10;
  options.rate_limiter.reset(
      rocksdb::NewGenericRateLimiter(kMaxBytesPerSecond, kRefillMicroseconds, kDefaultFairness,
                                     rocksdb::RateLimiter::Mode::kWritesOnly, /*auto_tuned=*/true));
  options.writable_file_max_buffer_size = 128 << 10;
  options.bytes_per_sync = 128 << 10;
  options.env->LowerThreadPoolCPUPriority(rocksdb::Env::LOW);
}

rocksdb::Options StoreOptions() {
  rocksdb::Options options;
  options.create_if_missing = true;
  // The default would open at the first corruption, and silently roll back acknowledged work.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  options.compression = rocksdb::kLZ4Compression;
  options.max_open_files = 256;
  options.max_manifest_file_size = 16 << 20;
  options.info_log = std::make_shared<ErrorLog>();
  // Reserving 70 MB for each write-ahead log would fill a small disk early.
  options.allow_fallocate = false;
  // A Bloom filter on the memtable speeds up lookups of keys that were not written recently.
  options.memtable_whole_key_filtering = true;
  options.memtable_prefix_bloom_size_ratio = 0.02;

  SmoothBackgroundWrites(options);
  rocksdb::BlockBasedTableOptions table;
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  return options;
}

absl::StatusOr<std::optional<std::string>> GetAt(rocksdb::DB& db, const rocksdb::Snapshot* snapshot,
                                                 const std::string& key) {
  rocksdb::ReadOptions options;
  options.snapshot = snapshot;
  std::string value;
  const rocksdb::Status status = db.Get(options, key, &value);
  if (status.IsNotFound()) return std::nullopt;
  RETURN_IF_ERROR(FromRocks(status));
  return value;
}

absl::Status ScanAt(rocksdb::DB& db, const rocksdb::Snapshot* snapshot, const Range& range,
                    const Reader::Visitor& visit) {
  // Always set both bounds, or the iterator would step over the tombstones of neighbouring ranges.
  // No key contains the byte 0xff.
  std::string lower = range.prefix;
  std::string upper = range.prefix + '\xff';
  if (!range.past.empty() && range.descending) upper = std::min(upper, range.past);
  if (!range.past.empty() && !range.descending) lower = std::max(lower, range.past + '\0');
  if (lower >= upper) return absl::OkStatus();

  const rocksdb::Slice lower_bound = lower;
  const rocksdb::Slice upper_bound = upper;
  rocksdb::ReadOptions options;
  options.snapshot = snapshot;
  options.iterate_lower_bound = &lower_bound;
  options.iterate_upper_bound = &upper_bound;

  const std::unique_ptr<rocksdb::Iterator> it(db.NewIterator(options));
  range.descending ? it->SeekToLast() : it->SeekToFirst();
  while (it->Valid() && visit(it->key().ToStringView(), it->value().ToStringView())) {
    range.descending ? it->Prev() : it->Next();
  }
  return FromRocks(it->status());
}

class RocksSnapshot final : public Reader {
 public:
  explicit RocksSnapshot(rocksdb::DB& db) : db_(db), snapshot_(&db) {}

  absl::StatusOr<std::optional<std::string>> Get(const std::string& key) const override {
    return GetAt(db_, snapshot_.snapshot(), key);
  }

  absl::Status Scan(const Range& range, const Visitor& visit) const override {
    return ScanAt(db_, snapshot_.snapshot(), range, visit);
  }

 private:
  rocksdb::DB& db_;
  mutable rocksdb::ManagedSnapshot snapshot_;
};

class RocksStore final : public DiskStore {
 public:
  explicit RocksStore(std::unique_ptr<rocksdb::DB> db) : db_(std::move(db)) {}

  absl::StatusOr<std::optional<std::string>> Get(const std::string& key) const override {
    return GetAt(*db_, nullptr, key);
  }

  absl::Status Scan(const Range& range, const Visitor& visit) const override {
    return ScanAt(*db_, nullptr, range, visit);
  }

  absl::Status Commit(const Writes& writes, Durability durability) override {
    rocksdb::WriteBatch batch;
    for (const auto& [key, value] : writes) {
      RETURN_IF_ERROR(FromRocks(value ? batch.Put(key, *value) : batch.Delete(key)));
    }
    rocksdb::WriteOptions options;
    options.sync = durability == Durability::kSynced;
    return FromRocks(db_->Write(options, &batch));
  }

  std::unique_ptr<Reader> Snapshot() const override {
    return std::make_unique<RocksSnapshot>(*db_);
  }

  uint64_t DiskBytes(const std::string& prefix) const override {
    const std::string end = prefix + '\xff';
    const rocksdb::Range range(prefix, end);
    uint64_t bytes = 0;
    return db_->GetApproximateSizes(&range, 1, &bytes).ok() ? bytes : 0;
  }

  absl::Status Compact(const std::string& prefix) override {
    // Flush first, to retire the write-ahead log, which also holds old values.
    RETURN_IF_ERROR(FromRocks(db_->Flush({})));
    const std::string end = prefix + '\xff';
    const rocksdb::Slice lower_bound = prefix;
    const rocksdb::Slice upper_bound = end;
    rocksdb::CompactRangeOptions options;
    options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForce;
    return FromRocks(db_->CompactRange(options, &lower_bound, &upper_bound));
  }

 private:
  std::unique_ptr<rocksdb::DB> db_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<DiskStore>> OpenRocksStore(const fs::path& folder) {
  // RocksDB would create the folder too, but would first log its absence as an error.
  RETURN_IF_ERROR(MakeFolders(folder));
  rocksdb::DB* db = nullptr;
  RETURN_IF_ERROR(FromRocks(rocksdb::DB::Open(StoreOptions(), folder.string(), &db)));
  return std::make_unique<RocksStore>(std::unique_ptr<rocksdb::DB>(db));
}

absl::StatusOr<std::unique_ptr<Reader>> OpenRocksStoreToRead(const fs::path& folder) {
  rocksdb::Options options = StoreOptions();
  options.create_if_missing = false;
  rocksdb::DB* db = nullptr;
  RETURN_IF_ERROR(FromRocks(rocksdb::DB::OpenForReadOnly(options, folder.string(), &db)));
  return std::make_unique<RocksStore>(std::unique_ptr<rocksdb::DB>(db));
}

}  // namespace faultline::coordinator
