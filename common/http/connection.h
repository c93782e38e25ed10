// The implementation of HttpExchange (one request and its reply), on Boost.Beast. Only the server
// uses this header.
#pragma once

#include <array>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/time/time.h"
#include "common/http/connection_table.h"
#include "common/http/server.h"

namespace faultline {

// One connection of an HttpServer. Every wait for the client has a deadline. The HttpExchange
// methods may be called on any thread; all others run on the server's thread.
class HttpConnection final : public HttpExchange,
                             public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(boost::asio::io_context& io, ConnectionTable& table,
                 const HttpServer::Handler& handler);

  // Takes ownership of `socket`. `tls` is null for plain HTTP.
  void Start(int socket, boost::asio::ssl::context* tls);

  const HttpRequestHead& request() const override { return head_; }
  std::stop_token hang_up() const override { return closed_.get_token(); }
  void MarkAuthenticated() override;
  void ReadBody(std::size_t limit, Reserve reserve,
                std::function<void(absl::StatusOr<std::string>)> done) override;
  void Reply(HttpReply reply, Written written) override;
  void StartStream(const HttpReply& head) override;
  void WritePiece(const std::string& piece, Written written) override;
  void EndStream(Written written) override;

 private:
  using ErrorCode = boost::system::error_code;

  // A ReadBody call in progress.
  struct BodyRead {
    std::size_t limit;
    Reserve reserve;
    std::function<void(absl::StatusOr<std::string>)> done;
    absl::Time start;
  };

  // Bytes that are queued for writing.
  struct Output {
    std::string bytes;
    Written written;
    bool is_last = false;
  };

  // Runs `work` on the server's thread, and keeps this connection alive until it has run.
  void Post(std::function<void()> work);
  void SetDeadline(absl::Duration from_now);
  void Close();

  // Reads more bytes into `input_` and calls `next`. Closes the connection on an error.
  void Receive(void (HttpConnection::*next)());
  // Feeds `input_` to the parser, and removes the bytes that it consumed.
  ErrorCode Parse();
  void ContinueHead();
  void ContinueBody();
  void EndBody(absl::StatusOr<std::string> body);
  // Reads and discards input until the client closes the connection.
  void StartDiscarding();
  void Discard();

  void Send(Output output);
  void WriteFront();
  void OnWritten(const ErrorCode& error);

  // Declared first, so that the server's thread runs until the other members are destroyed.
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> running_;
  ConnectionTable& table_;
  const HttpServer::Handler& handler_;
  ConnectionTable::Id id_ = 0;
  boost::asio::ip::tcp::socket socket_;
  std::optional<boost::asio::ssl::stream<boost::asio::ip::tcp::socket&>> tls_;
  boost::asio::steady_timer deadline_;
  std::stop_source closed_;

  std::array<char, 16 << 10> received_;
  std::string input_;
  boost::beast::http::request_parser<boost::beast::http::string_body> parser_;
  HttpRequestHead head_;
  // False for an HTTP/1.0 client, which does not support chunked encoding.
  bool chunked_ = true;
  std::optional<BodyRead> body_read_;
  bool discarding_ = false;
  std::size_t discarded_bytes_ = 0;

  // Pending writes. The first is in progress.
  std::deque<Output> output_;
};

}  // namespace faultline
