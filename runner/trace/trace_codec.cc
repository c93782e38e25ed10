#include "runner/trace/trace_codec.h"

#include <cstddef>
#include <set>
#include <utility>
#include <vector>

#include "runner/trace/fields.h"

namespace faultline::runner {
namespace {

constexpr int kTraceVersion = 1;

// FlatProgram and FlatTrace hold a trace in the types that FieldWriter supports.
struct FlatProgram {
  int pid = 0;
  // The parent's index plus one, or zero.
  std::size_t parent = 0;
  std::string path;
  std::vector<std::string> argv;
  std::string directory;
  unsigned end = 0;
  int code = 0;
};

struct FlatTrace {
  int version = 0;
  bool complete = false;
  std::vector<FlatProgram> programs;
  std::vector<std::string> read;
  std::vector<std::string> listed;
  std::vector<std::string> sought;
  std::vector<std::string> opened;
};

template <typename Codec>
void VisitTrace(Codec& field, FlatTrace& trace) {
  field(trace.version);
  field(trace.complete);
  field.List(trace.programs, [&](FlatProgram& program) {
    field(program.pid);
    field(program.parent);
    field(program.path);
    field.List(program.argv, field);
    field(program.directory);
    field(program.end);
    field(program.code);
  });
  field.List(trace.read, field);
  field.List(trace.listed, field);
  field.List(trace.sought, field);
  field.List(trace.opened, field);
}

}  // namespace

std::string EncodeTrace(const Trace& trace) {
  FlatTrace flat = {.version = kTraceVersion,
                    .complete = trace.complete,
                    .read = {trace.read.begin(), trace.read.end()},
                    .listed = {trace.listed.begin(), trace.listed.end()},
                    .sought = {trace.sought.begin(), trace.sought.end()},
                    .opened = {trace.opened.begin(), trace.opened.end()}};
  for (const TracedProgram& program : trace.programs) {
    flat.programs.push_back({.pid = program.pid,
                             .parent = program.parent ? *program.parent + 1 : 0,
                             .path = program.path,
                             .argv = program.argv,
                             .directory = program.directory,
                             .end = static_cast<unsigned>(program.end),
                             .code = program.code});
  }
  FieldWriter writer;
  VisitTrace(writer, flat);
  return writer.bytes();
}

std::optional<Trace> DecodeTrace(std::string_view bytes) {
  FlatTrace flat;
  FieldReader reader(bytes);
  VisitTrace(reader, flat);
  if (!reader.succeeded() || flat.version != kTraceVersion) return std::nullopt;

  Trace trace = {.complete = flat.complete,
                 .read = {flat.read.begin(), flat.read.end()},
                 .listed = {flat.listed.begin(), flat.listed.end()},
                 .sought = {flat.sought.begin(), flat.sought.end()},
                 .opened = {flat.opened.begin(), flat.opened.end()}};
  for (FlatProgram& program : flat.programs) {
    // A program's parent must come before it in the list.
    if (program.parent > trace.programs.size() ||
        program.end > static_cast<unsigned>(TracedProgram::End::kReplaced)) {
      return std::nullopt;
    }
    trace.programs.push_back({.pid = program.pid,
                              .path = std::move(program.path),
                              .argv = std::move(program.argv),
                              .directory = std::move(program.directory),
                              .end = static_cast<TracedProgram::End>(program.end),
                              .code = program.code});
    if (program.parent > 0) trace.programs.back().parent = program.parent - 1;
  }
  return trace;
}

}  // namespace faultline::runner
