#include "coordinator/store/chunk_table.h"

#include <algorithm>
#include <array>
#include <functional>
#include <random>

namespace faultline::coordinator {
namespace {

constexpr std::size_t kMinChunkBytes = 512;
constexpr std::size_t kMaxChunkBytes = 8192;

// A chunk ends where this many leading bits of the hash are zero, which is on average 1 KiB past
// the minimum size.
constexpr int kBoundaryBits = 10;

// A fixed random number for each byte value. Changing the table would reduce sharing with stored
// chunks, but corrupt nothing.
const std::array<uint64_t, 256>& GearTable() {
  static const std::array<uint64_t, 256> table = [] {
    std::array<uint64_t, 256> numbers{};
    std::ranges::generate(numbers, std::mt19937_64());  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    return numbers;
  }();
  return table;
}

// Returns the size of the first chunk of `bytes`. The rolling hash (a gear hash) depends only on
// the last 64 bytes, so equal content is cut at the same places.
std::size_t FirstChunkSize(std::string_view bytes) {
  const std::array<uint64_t, 256>& gear = GearTable();
  const std::size_t end = std::min(bytes.size(), kMaxChunkBytes);
  uint64_t hash = 0;
  for (std::size_t at = kMinChunkBytes; at < end; ++at) {
    hash = (hash << 1) + gear[static_cast<unsigned char>(bytes[at])];
    if (hash >> (64 - kBoundaryBits) == 0) return at + 1;
  }
  return end;
}

}  // namespace

std::vector<uint32_t> ChunkTable::Add(std::string_view bytes) {
  std::vector<uint32_t> numbers;
  while (!bytes.empty()) {
    const std::size_t size = FirstChunkSize(bytes);
    numbers.push_back(NumberOf(bytes.substr(0, size)));
    bytes.remove_prefix(size);
  }
  return numbers;
}

void ChunkTable::Restore(std::string_view chunk) {
  by_hash_.emplace(std::hash<std::string_view>()(chunk), size());
  chunks_.emplace_back(chunk);
  bytes_ += chunk.size();
}

uint32_t ChunkTable::NumberOf(std::string_view chunk) {
  const auto known = by_hash_.find(std::hash<std::string_view>()(chunk));
  // After a hash collision the chunk is simply stored again.
  if (known != by_hash_.end() && chunks_[known->second] == chunk) return known->second;
  Restore(chunk);
  return size() - 1;
}

}  // namespace faultline::coordinator
