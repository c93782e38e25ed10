#include "runner/launcher/protocol.h"

#include <cstring>

namespace faultline::launcher {
namespace {

// Serialises values. A string is written as its size and bytes, and a list as its size and strings.
class Writer {
 public:
  void Add(uint32_t number) {
    bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
  }

  void Add(const std::string& text) {
    Add(text.size());
    bytes_ += text;
  }

  void Add(const std::vector<std::string>& list) {
    Add(list.size());
    for (const std::string& text : list) Add(text);
  }

  std::string Finish() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

// Parses what Writer wrote. Each method returns false if the input is truncated.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  bool Take(uint32_t& number) {
    if (rest_.size() < sizeof number) return false;
    std::memcpy(&number, rest_.data(), sizeof number);
    rest_.remove_prefix(sizeof number);
    return true;
  }

  bool Take(std::string& text) {
    uint32_t size = 0;
    if (!Take(size) || rest_.size() < size) return false;
    text = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return true;
  }

  bool Take(std::vector<std::string>& list) {
    uint32_t size = 0;
    if (!Take(size)) return false;
    for (; size > 0; --size) {
      if (!Take(list.emplace_back())) return false;
    }
    return true;
  }

 private:
  std::string_view rest_;
};

}  // namespace

std::string Frame(Header::Kind kind, std::string_view body) {
  const Header header = {kind, static_cast<uint32_t>(body.size())};
  return std::string(reinterpret_cast<const char*>(&header), sizeof header).append(body);
}

std::string Encode(const Request& request) {
  Writer writer;
  writer.Add(request.program);
  writer.Add(request.directory);
  writer.Add(request.argv);
  writer.Add(request.env);
  return writer.Finish();
}

std::string Encode(const Reply& reply) {
  Writer writer;
  writer.Add(static_cast<uint32_t>(reply.action));
  writer.Add(reply.argv);
  writer.Add(reply.env);
  writer.Add(reply.folder);
  writer.Add(reply.files);
  return writer.Finish();
}

std::optional<Request> DecodeRequest(std::string_view bytes) {
  Reader reader(bytes);
  Request request;
  const bool whole = reader.Take(request.program) && reader.Take(request.directory) &&
                     reader.Take(request.argv) && reader.Take(request.env);
  if (!whole) return std::nullopt;
  return request;
}

std::optional<Reply> DecodeReply(std::string_view bytes) {
  Reader reader(bytes);
  Reply reply;
  uint32_t action = 0;
  const bool whole = reader.Take(action) && reader.Take(reply.argv) && reader.Take(reply.env) &&
                     reader.Take(reply.folder) && reader.Take(reply.files);
  if (!whole) return std::nullopt;
  reply.action = static_cast<Reply::Action>(action);
  return reply;
}

}  // namespace faultline::launcher
