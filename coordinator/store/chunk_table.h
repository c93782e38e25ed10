#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace faultline::coordinator {

// Stores byte strings so that what they have in common is held once. A string is cut where its
// content says (content-defined chunking), so an edit changes only the chunks around it.
class ChunkTable {
 public:
  // Returns the numbers of the chunks that make up `bytes`. New ones are added at the end.
  std::vector<uint32_t> Add(std::string_view bytes);

  // Adds a chunk as it was stored, under the next number.
  void Restore(std::string_view chunk);

  // Chunks are numbered from 0.
  const std::string& at(uint32_t number) const { return chunks_.at(number); }
  uint32_t size() const { return static_cast<uint32_t>(chunks_.size()); }

  // Of all chunks.
  std::size_t bytes() const { return bytes_; }

 private:
  uint32_t NumberOf(std::string_view chunk);

  std::vector<std::string> chunks_;
  absl::flat_hash_map<std::size_t, uint32_t> by_hash_;
  std::size_t bytes_ = 0;
};

}  // namespace faultline::coordinator
