// RAII handles and error conversion, for the files that call libgit2 directly.
#pragma once

#include <git2.h>

#include <string>
#include <string_view>

#include "common/status.h"

namespace faultline::git {

// Owns a libgit2 object.
//
//   Owned<git_tree, git_tree_free> tree;
//   RETURN_IF_ERROR(Check(git_tree_lookup(tree.out(), repository, &id), "read a tree"));
template <typename T, void (*Free)(T*)>
class Owned {
 public:
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (object_ != nullptr) Free(object_);
  }

  T* get() const { return object_; }

  // Returns the out-parameter for the libgit2 call that creates the object. Use it only once.
  T** out() { return &object_; }

 private:
  T* object_ = nullptr;
};

// Owns a buffer that libgit2 fills.
class Buffer {
 public:
  Buffer() = default;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { git_buf_dispose(&buffer_); }

  git_buf* out() { return &buffer_; }
  std::string str() const { return {buffer_.ptr, buffer_.size}; }

 private:
  git_buf buffer_ = GIT_BUF_INIT;
};

// Initialises libgit2. Call it before any other use of the library. Thread-safe.
void Initialize();

// Converts a negative libgit2 code to "cannot <action>: <libgit2's message>". GIT_ENOTFOUND becomes
// NotFound.
absl::Status Check(int code, std::string_view action);

// Converts an id. Text that is not an id gives the zero id, which names no object.
git_oid ToOid(const std::string& id);
std::string ToId(const git_oid* oid);

}  // namespace faultline::git
