#include "runner/sandbox/shim/protocol.h"

#include <algorithm>
#include <concepts>

namespace faultline::shim {
namespace {

// A plan travels as NUL-terminated fields. One list of them serves both directions.
template <typename Codec>
void Fields(Codec& codec, Plan& plan) {
  const auto list = [&](auto& items, const auto& visit) {
    std::size_t size = items.size();
    codec(size);
    items.resize(size);
    for (auto& item : items) visit(item);
  };
  const auto field = [&](auto& value) { codec(value); };

  list(plan.steps, [&](Step& step) {
    list(step.argv, field);
    list(step.env, field);
    field(step.directory);
    field(step.output_fd);
    field(step.service);
    field(step.port);
  });
  list(plan.cgroup_fds, field);
  field(plan.max_file_bytes);
  field(plan.max_processes);
  field(plan.collect_from);
  field(plan.collect_to);
}

struct Writer {
  void operator()(const std::string& text) { bytes.append(text).push_back('\0'); }
  void operator()(std::integral auto number) { (*this)(std::to_string(number)); }

  std::string bytes;
};

struct Reader {
  void operator()(std::string& text) {
    text = bytes.substr(0, bytes.find('\0'));
    bytes.remove_prefix(std::min(bytes.size(), text.size() + 1));
  }

  template <std::integral Number>
  void operator()(Number& number) {
    std::string text;
    (*this)(text);
    number = static_cast<Number>(std::stoull(text));
  }

  std::string_view bytes;
};

}  // namespace

std::string Encode(Plan plan) {
  Writer writer;
  Fields(writer, plan);
  return writer.bytes;
}

Plan Decode(std::string_view bytes) {
  Plan plan;
  Reader reader = {bytes};
  Fields(reader, plan);
  return plan;
}

}  // namespace faultline::shim
