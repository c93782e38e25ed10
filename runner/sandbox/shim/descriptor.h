// File descriptor helpers for the shim (the first process of every sandbox), which cannot link
// common/.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <string>
#include <utility>

namespace faultline::shim {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(long number) : number_(static_cast<int>(number)) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (valid()) close(number_);
  }

  int get() const { return number_; }
  bool valid() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

// Returns the first `max_bytes` of a file, or an empty string if it cannot be read.
std::string ReadStart(const std::string& path, std::size_t max_bytes);

// Sends one message on a Unix socket, with a copy of `attachment` unless that is negative.
bool SendMessage(int socket, const void* data, std::size_t size, int attachment = -1);

// Receives one message of exactly `size` bytes. Returns false once the peer has closed the socket.
bool ReceiveMessage(int socket, void* data, std::size_t size, Descriptor& attachment);

}  // namespace faultline::shim
