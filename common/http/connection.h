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

// One connection of an HttpServer. Whenever it waits for its client, it has a deadline. All but the
// methods of HttpExchange run on the server's thread.
class HttpConnection final : public HttpExchange,
                             public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(boost::asio::io_context& io, ConnectionTable& table,
                 const HttpServer::Handler& handler);

  // Takes over the socket. `tls` is null for plain HTTP.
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

  struct BodyRead {
    std::size_t limit;
    Reserve reserve;
    std::function<void(absl::StatusOr<std::string>)> done;
    absl::Time start;
  };

  struct Output {
    std::string bytes;
    Written written;
    bool is_last = false;
  };

  // Runs the work on the server's thread, and keeps this connection until then.
  void Post(std::function<void()> work);
  void SetDeadline(absl::Duration from_now);
  void Close();

  // Adds to `input_` and calls `next`, or else closes.
  void Receive(void (HttpConnection::*next)());
  // Gives the parser what it will take of `input_`.
  ErrorCode Parse();
  void ContinueHead();
  void ContinueBody();
  void EndBody(absl::StatusOr<std::string> body);
  // Reads until the client closes.
  void StartDiscarding();
  void Discard();

  void Send(Output output);
  void WriteFront();
  void OnWritten(const ErrorCode& error);

  // First, so that the server outlives the other members.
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
  // HTTP/1.0 has no chunks.
  bool chunked_ = true;
  std::optional<BodyRead> body_read_;
  bool discarding_ = false;
  std::size_t discarded_bytes_ = 0;

  // The front one is being written.
  std::deque<Output> output_;
};

}  // namespace faultline
