// An HTTP/1.1 server. One thread serves every connection, so a slow or idle one delays no other.
// Each connection carries one request.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"

struct ssl_ctx_st;

namespace faultline {

struct HttpRequestHead {
  std::string method;
  // Without the query.
  std::string path;
  // Names are in lower case.
  std::map<std::string, std::string> headers;

  // Empty if there is none.
  std::string Header(const std::string& name) const;
};

struct HttpReply {
  int status = 200;
  std::map<std::string, std::string> headers;
  std::string body;
};

// One request and its reply. Thread-safe. Callbacks run on the server's thread and must not block;
// each is called exactly once, with an error if the connection has closed.
class HttpExchange {
 public:
  using Reserve = std::function<absl::Status(std::size_t bytes)>;
  using Written = std::function<void(absl::Status)>;

  virtual ~HttpExchange() = default;

  virtual const HttpRequestHead& request() const = 0;

  // Requested when the connection closes. A client that leaves is noticed only during a stream.
  virtual std::stop_token hang_up() const = 0;

  // Until this is called, the connection may be closed to make room for others. Afterwards it is
  // the handler that bounds how many there are, and their bytes.
  virtual void MarkAuthenticated() = 0;

  // Fails with OutOfRange if the body is over `limit`, or with the error of `reserve`, which is
  // told of each piece as it arrives. `reserve` may be null.
  virtual void ReadBody(std::size_t limit, Reserve reserve,
                        std::function<void(absl::StatusOr<std::string>)> done) = 0;

  // Ends the exchange. The body need not have been read. `written` may be null, here and below.
  virtual void Reply(HttpReply reply, Written written) = 0;

  // In place of Reply: the status and headers, any number of pieces, and the end.
  virtual void StartStream(const HttpReply& head) = 0;
  virtual void WritePiece(const std::string& piece, Written written) = 0;
  virtual void EndStream(Written written) = 0;
};

class HttpServer {
 public:
  struct Options {
    // If set, the server speaks TLS with the context that this has set up.
    std::function<void(ssl_ctx_st&)> configure_tls;
    // See TcpListener::Start.
    int max_open_files;
  };

  // Called on the server's thread once a request's headers have arrived. Must not block.
  using Handler = std::function<void(const std::shared_ptr<HttpExchange>&)>;

  // `address` is HOST:PORT.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Bind(const std::string& address,
                                                          const Options& options);

  // Closes every connection, and waits until each exchange has been let go of.
  virtual ~HttpServer() = default;

  virtual int port() const = 0;

  virtual void Start(Handler handler) = 0;
};

int HttpStatusOf(absl::StatusCode code);

}  // namespace faultline
