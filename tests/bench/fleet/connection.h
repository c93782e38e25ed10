#pragma once

#include <google/protobuf/message.h>
#include <nghttp2/nghttp2.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"

namespace faultline::bench {

// Unary gRPC calls over one TCP connection to a port on loopback. It is built on nghttp2, as a call
// through gRPC's own client costs as much as serving it, on cores that the coordinator needs.
// Whatever fails throws.
class Connection {
 public:
  struct Call {
    std::string_view path;
    std::string_view token;
    // For an operator who acts in another tenant.
    std::string_view tenant;
    const google::protobuf::Message& request;
    // It must last until `done` is called.
    google::protobuf::Message& response;
    std::function<void()> done;
  };

  explicit Connection(const std::string& port);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  int socket() const { return socket_.get(); }

  // Nothing is sent before Flush.
  void Start(Call call);
  void Flush();

  // Takes what has arrived, and ends the calls that it answers. The socket must be readable.
  void Receive();

 private:
  struct Stream {
    google::protobuf::Message* response;
    std::function<void()> done;
    std::string unsent;
    std::string received;
    std::string status;
    std::string complaint;
  };

  static nghttp2_session* NewSession(Connection* self);
  static void Finish(Stream& stream);

  Fd socket_;
  std::unique_ptr<nghttp2_session, void (*)(nghttp2_session*)> session_;
  std::map<int32_t, Stream> streams_;
  std::vector<int32_t> closed_;
};

}  // namespace faultline::bench
