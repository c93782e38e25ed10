// `faultline memory export`: writes a repository's test memory (its stored regression tests) to a
// file that can be committed. `faultline guard`, the pre-merge check, can then run those tests
// without a server.

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver.h>
#include <google/protobuf/util/type_resolver_util.h>

#include "cli/admin/cells.h"
#include "cli/commands/exported_memory.h"
#include "cli/commands/memory_command.h"
#include "common/text.h"
#include "proof/rules.h"

namespace faultline::cli {
namespace {

namespace pb = google::protobuf;

struct MemoryExportFlags {
  ConnectionFlags connection;
  std::string repo;
  std::string output;
};

// Returns JSON with sorted map keys, so that exporting the same tests gives the same file.
absl::StatusOr<std::string> StableJson(const v1::ExportedMemory& memory) {
  std::string wire;
  {
    pb::io::StringOutputStream stream(&wire);
    pb::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    memory.SerializeToCodedStream(&coded);
  }
  const std::unique_ptr<pb::util::TypeResolver> types(pb::util::NewTypeResolverForDescriptorPool(
      "faultline", pb::DescriptorPool::generated_pool()));
  pb::util::JsonPrintOptions options;
  options.add_whitespace = true;
  std::string json;
  const auto status = pb::util::BinaryToJsonString(types.get(), "faultline/" + memory.GetTypeName(),
                                                   wire, &json, options);
  if (!status.ok()) return Fault("cannot write the memory as JSON: {}", status.ToString());
  return json;
}

// Adds the test and its stored files to `memory`. An "unproven" test is one whose proof the current
// version of Faultline's rules for judging runs does not accept. An incident is the record of the
// test's bug.
absl::Status ExportTest(const v1::MemoryTest& test, Connection& connection,
                        v1::ExportedMemory& memory) {
  if (test.guarding() == v1::GUARDING_UNPROVEN) {
    *memory.add_tests() = proof::AsUnproven(test.test());
    (*memory.mutable_unproven())[test.test().id()] =
        test.reproof().reason() + " " + proof::RemedyForUnproven(test.test().id());
  } else {
    *memory.add_tests() = test.test();
  }
  (*memory.mutable_titles())[test.test().incident_id()] = test.title();
  for (const auto* files : {&test.test().drafts(), &test.test().copies()}) {
    for (const v1::PutFile& file : *files) {
      if (memory.files().contains(file.digest())) continue;
      v1::ReadTestFileRequest request;
      request.set_test_id(test.test().id());
      request.set_path(file.path());
      ASSIGN_OR_RETURN(const auto read, connection.client().Call<v1::ReadTestFileResponse>(
                                            request, connection.stop()));
      (*memory.mutable_files())[file.digest()] = read.content();
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::ExportedMemory> GatherMemory(const std::string& url, Connection& connection) {
  v1::ListTestsRequest request;
  request.set_repository(EscapeBytes(url));
  ASSIGN_OR_RETURN(const auto list,
                   connection.client().ListAll<v1::ListTestsResponse>(request, connection.stop()));
  v1::ExportedMemory memory;
  memory.set_format_version(kExportFormatVersion);
  for (const v1::MemoryTest& test : list.tests()) {
    if (!test.has_quarantine()) RETURN_IF_ERROR(ExportTest(test, connection, memory));
  }
  if (memory.tests().empty()) return BadInput("the memory of {} has no test to export", url);
  return memory;
}

absl::StatusOr<int> ExportMemory(const MemoryExportFlags& flags, const Console& console) {
  ASSIGN_OR_RETURN(Submission repository, Locate(flags.connection, flags.repo));
  if (flags.output.empty() && repository.working_copy().empty()) {
    return BadInput("there is no working copy to put the file in; name a place with --output");
  }
  const auto gather = std::bind_front(GatherMemory, repository.spec().repository().url());
  ASSIGN_OR_RETURN(
      const v1::ExportedMemory memory,
      Connection::With<v1::ExportedMemory>(flags.connection, console.interrupt, gather));
  ASSIGN_OR_RETURN(const std::string json, StableJson(memory));

  const fs::path file = flags.output.empty() ? repository.working_copy() / kDefaultExportPath
                                             : fs::absolute(flags.output);
  RETURN_IF_ERROR(MakeFolders(file.parent_path()));
  RETURN_IF_ERROR(WriteFileDurably(file, json));
  console.out.Print(SentencePage(
      fmt::format("Wrote {} to {}. Once it is committed, `faultline guard` reads it from the base.",
                  Count(memory.tests_size(), "test"), file.string())));
  for (const v1::RememberedTest& test : memory.tests()) {
    if (memory.unproven().contains(test.id())) {
      console.err.Print(SentencePage(fmt::format("Warning: test {} is unproven. {}", test.id(),
                                                 memory.unproven().at(test.id()))));
    }
    if (proof::NeedsNewProof(test)) {
      console.err.Print(SentencePage(
          fmt::format("Warning: each guard that needs test {0} will prove it first, as "
                      "older rules admitted it. "
                      "To avoid that, run `faultline memory prove {0}` and export again.",
                      test.id())));
    }
    if (test.command().env().empty()) continue;
    console.err.Print(SentencePage(fmt::format(
        "Warning: the file holds the --env values of test {}. Check that none is a secret.",
        test.id())));
  }
  return kExitGood;
}

}  // namespace

void AddExport(Command& memory, const Console& console) {
  Command& command = memory.Subcommand("export", "Write a file to commit, for a guard in CI");
  MemoryExportFlags& flags = command.NewFlags<MemoryExportFlags>();
  command.Add("--repo PATH|URL", flags.repo, "The repository (default: here)");
  command.Add("--output FILE", flags.output,
              fmt::format("(default: {} in it)", kDefaultExportPath));
  AddConnectionFlags(command, flags.connection);
  command.OnRun([&] { return ExportMemory(flags, console); });
}

}  // namespace faultline::cli
