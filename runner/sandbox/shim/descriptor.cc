#include "runner/sandbox/shim/descriptor.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

namespace faultline::shim {

std::string ReadStart(const std::string& path, std::size_t max_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  std::string bytes(max_bytes, '\0');
  bytes.resize(std::max<ssize_t>(read(file.get(), bytes.data(), bytes.size()), 0));
  return bytes;
}

bool SendMessage(int socket, const void* data, std::size_t size, int attachment) {
  iovec content = {.iov_base = const_cast<void*>(data), .iov_len = size};
  msghdr message = {.msg_iov = &content, .msg_iovlen = 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  if (attachment >= 0) {
    message.msg_control = control.data();
    message.msg_controllen = control.size();
    cmsghdr* header = CMSG_FIRSTHDR(&message);
    *header = {
        .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(header), &attachment, sizeof(int));
  }
  return sendmsg(socket, &message, MSG_NOSIGNAL) >= 0;
}

bool ReceiveMessage(int socket, void* data, std::size_t size, Descriptor& attachment) {
  iovec content = {.iov_base = data, .iov_len = size};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message = {.msg_iov = &content,
                    .msg_iovlen = 1,
                    .msg_control = control.data(),
                    .msg_controllen = control.size()};
  const ssize_t received = TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC));
  if (received != static_cast<ssize_t>(size)) return false;
  if (const cmsghdr* header = CMSG_FIRSTHDR(&message)) {
    int number = -1;
    std::memcpy(&number, CMSG_DATA(header), sizeof number);
    attachment = Descriptor(number);
  }
  return true;
}

}  // namespace faultline::shim
