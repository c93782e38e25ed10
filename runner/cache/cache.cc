// Each entry has a slot folder, <tenant>/<kind>-<digest>, and a pin file beside the slot. Users of
// the entry hold a shared lock on the pin file, whose modification time records the last use.
#include "runner/cache/cache.h"

#include <sys/stat.h>

#include <algorithm>
#include <iterator>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/time/clock.h"
#include "common/ids.h"
#include "runner/cache/usage_counter.h"

namespace faultline::runner {
namespace {

// Names within a slot. `content` appears and disappears only by a rename.
constexpr const char* kContent = "content";
constexpr const char* kPartial = "partial";
constexpr const char* kSize = "size";
constexpr const char* kFillLock = "fill.lock";

constexpr std::string_view kPinSuffix = ".pin";

// This file counts the cache's bytes and entries. It lies beside the tenants' folders, and cannot
// clash with one, since their names contain no dot.
constexpr const char* kUsageFile = ".tally";

// Bounds the time of an eviction scan, however small the entries are.
constexpr std::size_t kMaxEntries = 2000;

// A slot as an eviction scan finds it.
struct Slot {
  fs::path folder;
  fs::file_time_type last_use;
  uint64_t bytes = 0;
  bool complete = false;
};

fs::path PinFile(fs::path slot) {
  return slot += kPinSuffix;
}

uint64_t RecordedSize(const fs::path& slot) {
  uint64_t bytes = 0;
  return absl::SimpleAtoi(ReadFile(slot / kSize).value_or(""), &bytes) ? bytes : 0;
}

absl::Status RecordSize(const fs::path& slot, const fs::path& content) {
  constexpr uint64_t kBytesPerBlock = 512;
  uint64_t bytes = 0;
  const auto count = [&bytes](const fs::path& path) {
    struct stat status{};
    if (lstat(path.c_str(), &status) == 0) {
      bytes += std::max<uint64_t>(status.st_size, status.st_blocks * kBytesPerBlock);
    }
    return absl::OkStatus();
  };
  WalkFolder(content, count).IgnoreError();
  return WriteFile(slot / kSize, std::to_string(bytes));
}

absl::Status FillSlot(const fs::path& slot, const std::stop_token& stop, const Cache::Fill& fill) {
  RETURN_IF_ERROR(MakeFolders(slot));
  ASSIGN_OR_RETURN(const FileLock lock, LockUnlessStopped(slot / kFillLock, stop));
  if (Exists(slot / kContent)) return absl::OkStatus();

  const fs::path partial = slot / kPartial;
  RETURN_IF_ERROR(RemoveTree(partial));
  RETURN_IF_ERROR(MakeFolders(partial));
  absl::Status status = fill(partial);
  if (status.ok()) status = RecordSize(slot, partial);
  if (status.ok() && rename(partial.c_str(), (slot / kContent).c_str()) != 0) {
    status = SystemError("publish " + slot.string());
  }
  if (!status.ok()) RemoveTree(partial).IgnoreError();
  return status;
}

std::vector<Slot> ListSlots(const fs::path& cache) {
  const std::vector<fs::path> none;
  std::vector<Slot> slots;
  for (const fs::path& tenant : ListFolder(cache).value_or(none)) {
    for (const fs::path& pin : ListFolder(tenant).value_or(none)) {
      if (pin.extension() != kPinSuffix) continue;
      std::error_code ignored;
      Slot slot = {.folder = tenant / pin.stem(), .last_use = fs::last_write_time(pin, ignored)};
      slot.complete = Exists(slot.folder / kContent);
      slot.bytes = RecordedSize(slot.folder);
      slots.push_back(std::move(slot));
    }
  }
  return slots;
}

// Removes the slot. Returns false if the entry is pinned.
bool Evict(const fs::path& slot) {
  const auto lock = FileLock::TryAcquire(PinFile(slot));
  if (!lock.ok() || !lock->has_value()) return false;
  if (!RemoveTree(slot / kPartial).ok()) return false;
  if (rename((slot / kContent).c_str(), (slot / kPartial).c_str()) != 0 && errno != ENOENT) {
    return false;
  }
  return RemoveTree(slot).ok() && RemoveTree(PinFile(slot)).ok();
}

absl::StatusOr<Cache::Entry> PinEntry(const fs::path& slot) {
  ASSIGN_OR_RETURN(FileLock pin, FileLock::Acquire(PinFile(slot), FileLock::Mode::kShared));
  std::error_code ignored;
  fs::last_write_time(PinFile(slot), fs::file_time_type::clock::now(), ignored);
  return Cache::Entry{.folder = slot / kContent, .pin = std::make_shared<FileLock>(std::move(pin))};
}

}  // namespace

absl::StatusOr<Cache::Entry> Cache::Get(const Key& key, const std::stop_token& stop,
                                        const Fill& fill) const {
  const fs::path slot = SlotOf(key);
  RETURN_IF_ERROR(MakeFolders(slot.parent_path()));
  ASSIGN_OR_RETURN(Entry entry, PinEntry(slot));
  if (!Exists(entry.folder)) {
    RETURN_IF_ERROR(FillSlot(slot, stop, fill));
    EvictIfOverLimit(RecordedSize(slot));
  }
  return entry;
}

std::optional<Cache::Entry> Cache::Find(const Key& key) const {
  const fs::path slot = SlotOf(key);
  if (!Exists(slot / kContent)) return std::nullopt;
  absl::StatusOr<Entry> entry = PinEntry(slot);
  // The entry may have been evicted before it was pinned.
  if (!entry.ok() || !Exists(entry->folder)) return std::nullopt;
  return *std::move(entry);
}

absl::Status Cache::UpdateSize(const Entry& entry) const {
  const fs::path slot = entry.folder.parent_path();
  const uint64_t before = RecordedSize(slot);
  RETURN_IF_ERROR(RecordSize(slot, entry.folder));
  EvictIfOverLimit(std::max(RecordedSize(slot), before) - before);
  return absl::OkStatus();
}

fs::path Cache::SlotOf(const Key& key) const {
  return folder_ / key.tenant / fmt::format("{}-{}", key.kind, Sha256(key.identity).substr(0, 32));
}

void Cache::EvictIfOverLimit(uint64_t added_bytes) const {
  const UsageCounter counter(folder_ / kUsageFile);
  const CacheUsage bound = {.bytes = max_bytes_, .entries = kMaxEntries};
  // The counter keeps a running total, so that the cache need not be scanned for every new entry.
  if (counter.AddIfWithin({.bytes = added_bytes, .entries = 1}, bound)) return;

  std::vector<Slot> slots = ListSlots(folder_);
  std::ranges::sort(slots, {}, &Slot::last_use);
  CacheUsage usage = {.entries = slots.size()};
  for (const Slot& slot : slots) usage.bytes += slot.bytes;

  // A full cache frees a tenth of its size, so that not every new entry causes a scan.
  CacheUsage goal = bound;
  if (usage.Exceeds(bound)) goal = {bound.bytes - bound.bytes / 10, kMaxEntries - kMaxEntries / 10};
  for (const Slot& slot : slots) {
    // An incomplete slot that is not pinned was left by a failed fill.
    if ((!slot.complete || usage.Exceeds(goal)) && Evict(slot.folder)) {
      usage.bytes -= slot.bytes;
      --usage.entries;
    }
  }
  counter.AddScanned(usage);
}

int ShrinkCaches(const std::vector<fs::path>& folders,
                 const std::function<bool()>& has_enough_space) {
  if (has_enough_space()) return 0;
  std::vector<Slot> slots;
  for (const fs::path& folder : folders)
    std::ranges::move(ListSlots(folder), std::back_inserter(slots));
  std::ranges::sort(slots, {}, &Slot::last_use);
  int evicted = 0;
  for (const Slot& slot : slots) {
    if (Evict(slot.folder)) ++evicted;
    if (has_enough_space()) break;
  }
  return evicted;
}

std::string_view BootId() {
  static const std::string kId = ReadFile("/proc/sys/kernel/random/boot_id").value_or("");
  return kId;
}

absl::StatusOr<FileLock> LockUnlessStopped(const fs::path& path, const std::stop_token& stop) {
  // A stop request cannot wake a thread that waits in flock(2), so this loop polls.
  absl::Duration pause = absl::Milliseconds(1);
  while (!stop.stop_requested()) {
    ASSIGN_OR_RETURN(std::optional<FileLock> lock, FileLock::TryAcquire(path));
    if (lock) return *std::move(lock);
    absl::SleepFor(pause);
    pause = std::min(pause * 1.5, absl::Milliseconds(50));
  }
  return absl::CancelledError("stopped");
}

}  // namespace faultline::runner
