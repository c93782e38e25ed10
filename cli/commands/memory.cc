// `faultline memory` and `faultline activity`. The memory is the store of proven regression tests,
// and a "trial" is one job in a test's history.

#include "cli/view/memory.h"

#include "cli/admin/cells.h"
#include "cli/commands/commands.h"
#include "cli/commands/memory_command.h"
#include "cli/view/times.h"

namespace faultline::cli {
namespace {

v1::ListTrialsRequest TrialsOfTest(const v1::MemoryTest& test) {
  v1::ListTrialsRequest request;
  request.set_incident_id(test.test().incident_id());
  request.set_test_id(test.test().id());
  return request;
}

// The message names the jobs that run stored tests: on pull requests (guards), on the default
// branch (health checks), and with a test's fix undone (re-proofs).
Page ShowQuarantine(const v1::MemoryTest& test) {
  return SentencePage(fmt::format("Test {} is {} guards, health checks and re-proofs.",
                                  test.test().id(),
                                  test.has_quarantine() ? "left out of" : "back in"));
}

Page ShowActivity(const v1::ListActivityResponse& list) {
  if (list.events().empty()) return SentencePage("Nothing has happened yet.");
  Page page;
  for (const v1::Activity& event : list.events()) {
    page.AddGap();
    page.Add({{LocalTime(event.time()), Tone::kFaint}, "  ", {event.type(), Tone::kStrong}});
    page.AddParagraph(event.text());
  }
  return page;
}

}  // namespace

void AddMemory(Command& program, const Console& console) {
  Command& memory = program.Subcommand("memory", "Manage the proven tests");
  memory.Examples({
      "faultline memory list --search pricing",
      "faultline memory reprove 7",
      "faultline memory quarantine 7 --reason 'Needs the old tax service'",
      "faultline memory export && git add .faultline/memory.json",
  });

  auto& list = AddCall<v1::ListTestsRequest, v1::ListTestsResponse>(
      memory, "list", "List the tests, oldest first", console, TestsPage);
  list.command().Add("--search TEXT", *list.request().mutable_search(),
                     "Part of a name, a title or a source file of the fix");
  FilterByRepository(list);
  AddShow<v1::GetTestRequest>(memory, console, TestPage, TrialsOfTest);

  auto& quarantine = AddCall<v1::QuarantineTestRequest, v1::MemoryTest>(
      memory, "quarantine", "Stop running a test", console, ShowQuarantine);
  quarantine.command().Add("ID", *quarantine.request().mutable_id(), "The test").Required();
  quarantine.command()
      .Add("--reason TEXT", *quarantine.request().mutable_reason(), "The reason for the quarantine")
      .Required();
  auto& release = AddCall<v1::ReleaseTestRequest, v1::MemoryTest>(
      memory, "release", "End a quarantine", console, ShowQuarantine);
  release.command().Add("ID", *release.request().mutable_id(), "The test").Required();

  AddCat(memory, console);
  AddExamine(memory, console);
  AddExport(memory, console);
  AddRepositorySettings(memory, console);
}

void AddActivity(Command& program, const Console& console) {
  auto& activity = AddCall<v1::ListActivityRequest, v1::ListActivityResponse>(
      program, "activity", "Show what has happened to the memory, newest first", console,
      ShowActivity);
  activity.Limit(20);
  activity.command().Examples({"faultline activity --limit 100"});
}

}  // namespace faultline::cli
