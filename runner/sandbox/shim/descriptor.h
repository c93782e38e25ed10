// File descriptors for the shim, which links none of the project's libraries.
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

// The first `max_bytes` of a file. Empty if it cannot be read.
std::string ReadStart(const std::string& path, std::size_t max_bytes);

// Sends one message on a Unix socket, with a copy of `attachment` unless that is negative.
bool SendMessage(int socket, const void* data, std::size_t size, int attachment = -1);

// Receives one message of exactly `size` bytes. False once the other side has closed.
bool ReceiveMessage(int socket, void* data, std::size_t size, Descriptor& attachment);

}  // namespace faultline::shim
