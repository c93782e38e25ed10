#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace faultline::coordinator {

// Deduplicates byte strings by content-defined chunking. Strings that differ by a small edit share
// all chunks but those around the edit.
class ChunkTable {
 public:
  // Returns the numbers of the chunks that make up `bytes`, appending any chunks that are new.
  std::vector<uint32_t> Add(std::string_view bytes);

  // Appends a chunk that was read from the store.
  void Restore(std::string_view chunk);

  // Chunks are numbered from 0.
  const std::string& at(uint32_t number) const { return chunks_.at(number); }
  uint32_t size() const { return static_cast<uint32_t>(chunks_.size()); }

  // The total size of all chunks.
  std::size_t bytes() const { return bytes_; }

 private:
  uint32_t NumberOf(std::string_view chunk);

  std::vector<std::string> chunks_;
  absl::flat_hash_map<std::size_t, uint32_t> by_hash_;
  std::size_t bytes_ = 0;
};

}  // namespace faultline::coordinator
