// The format is that of gitformat-index(5), version 2. Entries have no times or sizes, so git
// compares the files' content. Only what this file wrote is read back.
#include "runner/git/index.h"

#include <fcntl.h>
#include <openssl/sha.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <ranges>
#include <span>

#include "absl/strings/escaping.h"

namespace faultline::git {
namespace {

constexpr std::size_t kHeaderBytes = 12;
constexpr std::size_t kHashBytes = SHA_DIGEST_LENGTH;
// In an entry.
constexpr std::size_t kPathAt = 62;

// Ours, beside a shared index: where each of its entries starts.
constexpr const char* kOffsetsFile = "faultline-offsets";

template <typename Number>
std::string BigEndian(Number number) {
  std::string bytes;
  for (int shift = 8 * (sizeof number - 1); shift >= 0; shift -= 8) {
    bytes += static_cast<char>(number >> shift);
  }
  return bytes;
}

template <typename Number>
Number NumberAt(std::string_view bytes, std::size_t at) {
  Number number = 0;
  for (const unsigned char byte : bytes.substr(at, sizeof number)) number = number << 8 | byte;
  return number;
}

// A file's bytes, of which only those that are looked at are read.
class MappedFile {
 public:
  static absl::StatusOr<MappedFile> Of(const runner::FolderStack& folder, const std::string& name) {
    const runner::FolderStack::Item file = folder.Find(name);
    if (!file.exists()) return Fault("a cached tree has lost its .git/{}", name);
    ASSIGN_OR_RETURN(const Fd fd, Open(file.on_host(), O_RDONLY));
    const std::size_t size = lseek(fd.get(), 0, SEEK_END);
    void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED, fd.get(), 0);
    if (start == MAP_FAILED) return SystemError("read " + file.on_host().string());
    return MappedFile(static_cast<char*>(start), size);
  }

  std::string_view bytes() const { return {start_.get(), start_.get_deleter().size}; }

 private:
  struct Unmap {
    void operator()(char* start) const { munmap(start, size); }
    std::size_t size;
  };

  MappedFile(char* start, std::size_t size) : start_(start, Unmap{size}) {}

  std::unique_ptr<char, Unmap> start_;
};

// `bytes` starts with an entry.
std::string_view PathOf(std::string_view bytes) {
  const std::string_view rest = bytes.substr(kPathAt);
  return rest.substr(0, rest.find('\0'));
}

// One to eight NULs end an entry.
std::size_t EntryBytes(std::string_view path) {
  return (kPathAt + path.size() + 8) / 8 * 8;
}

// Entries, in the order of their paths.
class Listing {
 public:
  void Add(std::string_view encoded) {
    offsets_ += BigEndian<uint32_t>(kHeaderBytes + entries_.size());
    entries_ += encoded;
  }

  void Add(const std::string& path, const Entry& entry) {
    constexpr std::size_t kLongestCountedPath = 0xfff;
    // Two times, the device and the inode.
    std::string encoded(24, '\0');
    encoded += BigEndian(static_cast<uint32_t>(entry.mode));
    // The owner, the group and the size.
    encoded.append(12, '\0');
    encoded += absl::HexStringToBytes(entry.id);
    encoded += BigEndian<uint16_t>(std::min(path.size(), kLongestCountedPath));
    encoded += path;
    encoded.resize(EntryBytes(path));
    Add(encoded);
  }

  std::size_t size() const { return offsets_.size() / sizeof(uint32_t); }
  const std::string& offsets() const { return offsets_; }

  // A whole file, which ends with the hash of the rest.
  std::string Encode(std::string_view extension = "") const {
    std::string file = "DIRC" + BigEndian<uint32_t>(2) + BigEndian<uint32_t>(size());
    file.append(entries_).append(extension);
    std::array<unsigned char, kHashBytes> hash{};
    SHA1(reinterpret_cast<const unsigned char*>(file.data()), file.size(), hash.data());
    return file.append(hash.begin(), hash.end());
  }

 private:
  std::string entries_;
  std::string offsets_;
};

Listing Merge(const std::vector<std::string_view>& entries, const Changes& changes) {
  Listing listing;
  auto entry = entries.begin();
  for (const auto& [path, change] : changes) {
    while (entry != entries.end() && PathOf(*entry) < path) listing.Add(*entry++);
    if (entry != entries.end() && PathOf(*entry) == path) ++entry;
    if (change.after) listing.Add(path, *change.after);
  }
  while (entry != entries.end()) listing.Add(*entry++);
  return listing;
}

// The extension that makes an index a split one. It names the shared index, and has a bitmap of the
// entries there that are deleted. We write a changed file as deleted and added.
class Link {
 public:
  explicit Link(std::string_view shared_hash) : shared_hash_(shared_hash) {}

  static Link Decode(std::string_view extension) {
    constexpr std::size_t kHashAt = 8;
    constexpr std::size_t kBitmapAt = kHashAt + kHashBytes;
    Link link(extension.substr(kHashAt, kHashBytes));
    link.deleted_.resize(NumberAt<uint32_t>(extension, kBitmapAt) / kWordBits);
    // After two counts and the word that leads the others.
    std::size_t at = kBitmapAt + 16;
    for (uint64_t& word : link.deleted_) {
      word = NumberAt<uint64_t>(extension, at);
      at += sizeof word;
    }
    return link;
  }

  std::string Encode() const {
    const std::string content = shared_hash_ + EncodeBitmap(deleted_) + EncodeBitmap({});
    return "link" + BigEndian<uint32_t>(content.size()) + content;
  }

  std::string shared_file() const { return "sharedindex." + absl::BytesToHexString(shared_hash_); }

  void Delete(std::size_t position) {
    deleted_.resize(std::max(deleted_.size(), position / kWordBits + 1));
    deleted_[position / kWordBits] |= uint64_t{1} << position % kWordBits;
  }

 private:
  static constexpr std::size_t kWordBits = 64;

  // EWAH, with no run: one word that counts the plain ones after it.
  static std::string EncodeBitmap(std::span<const uint64_t> words) {
    constexpr int kCountShift = 33;
    std::string bytes = BigEndian<uint32_t>(words.size() * kWordBits) +
                        BigEndian<uint32_t>(words.size() + 1) +
                        BigEndian(uint64_t{words.size()} << kCountShift);
    for (const uint64_t word : words) bytes += BigEndian(word);
    return bytes + BigEndian<uint32_t>(0);
  }

  std::string shared_hash_;
  std::vector<uint64_t> deleted_;
};

absl::Status DeleteFromShared(const runner::FolderStack& beneath, const Changes& changes,
                              Link& link) {
  ASSIGN_OR_RETURN(const MappedFile shared, MappedFile::Of(beneath, link.shared_file()));
  ASSIGN_OR_RETURN(const MappedFile offsets, MappedFile::Of(beneath, kOffsetsFile));
  const auto positions = std::views::iota(0U, NumberAt<uint32_t>(shared.bytes(), 8));
  const auto path_at = [&](uint32_t position) {
    const auto offset = NumberAt<uint32_t>(offsets.bytes(), position * sizeof(uint32_t));
    return PathOf(shared.bytes().substr(offset));
  };
  for (const auto& [path, change] : changes) {
    const auto found = std::ranges::lower_bound(positions, std::string_view(path), {}, path_at);
    if (found != positions.end() && path_at(*found) == path) link.Delete(*found);
  }
  return absl::OkStatus();
}

// Cargo reads the index with libgit2, to list the files that a build script depends on.
bool ForbidsSplitting(const Changes& changes) {
  return std::ranges::any_of(changes, [](const auto& file) {
    return file.second.after && file.first.ends_with("Cargo.toml");
  });
}

absl::Status WriteFirstIndex(const Changes& files, const fs::path& git_folder) {
  const Listing listing = Merge({}, files);
  const std::string whole = listing.Encode();
  if (files.size() < kLeastFilesOfSplitIndex || ForbidsSplitting(files)) {
    return WriteFile(git_folder / "index", whole);
  }

  // Split from the start, so that a tool which cannot read it fails on all trees alike.
  const Link link(std::string_view(whole).substr(whole.size() - kHashBytes));
  RETURN_IF_ERROR(WriteFile(git_folder / link.shared_file(), whole));
  RETURN_IF_ERROR(WriteFile(git_folder / kOffsetsFile, listing.offsets()));
  return WriteFile(git_folder / "index", Listing().Encode(link.Encode()));
}

}  // namespace

absl::Status WriteIndex(const runner::FolderStack& beneath, const Changes& changes,
                        const fs::path& git_folder) {
  if (beneath.layers().empty()) return WriteFirstIndex(changes, git_folder);

  ASSIGN_OR_RETURN(const MappedFile earlier, MappedFile::Of(beneath, "index"));
  std::vector<std::string_view> entries(NumberAt<uint32_t>(earlier.bytes(), 8));
  std::string_view rest = earlier.bytes().substr(kHeaderBytes);
  for (std::string_view& entry : entries) {
    entry = rest.substr(0, EntryBytes(PathOf(rest)));
    rest.remove_prefix(entry.size());
  }

  std::string extension;
  if (rest.size() > kHashBytes) {
    if (ForbidsSplitting(changes)) return absl::UnimplementedError("the index must be whole");
    Link link = Link::Decode(rest);
    RETURN_IF_ERROR(DeleteFromShared(beneath, changes, link));
    extension = link.Encode();
  }
  return WriteFile(git_folder / "index", Merge(entries, changes).Encode(extension));
}

}  // namespace faultline::git
