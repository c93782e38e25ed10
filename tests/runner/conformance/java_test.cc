#include <fmt/format.h>

#include "tests/runner/conformance/conformance.h"
#include "tests/runner/tools/support/java.h"

namespace faultline::testing {
namespace {

ToolUnderTest JavaTool(const std::string& name, const std::string& members,
                       const std::string& command) {
  const std::string assertion = "assert Shop.fee() == 0";
  return {.name = name,
          .files = {{"ShopTest.java", "public class ShopTest {\nTOP\n" + members + "}\n"},
                    {"Shop.java", "class Shop { static int fee() { return 8; } }\n"}},
          .command = command,
          .no_op = "Shop.fee()",
          .assertion = {.body = assertion},
          .nothing_matched = kImpossible,
          .skipped = kImpossible,
          .build_error = Variant{.top = "int x = (;"},
          .import_error = Variant{.body = "Class.forName(\"Gone\")"},
          .fixture_error = Variant{.setup = assertion},
          .teardown_error = Variant{.teardown = assertion},
          .new_name = Variant{.body = "Shop.tax()"},
          .crash = Variant{.body = "new ProcessBuilder(\"sh\", \"-c\", \"kill -ABRT $PPID\")"
                                   ".start(); Thread.currentThread().join()"},
          .timeout = Variant{.body = "new java.io.File(\"hanging\").createNewFile(); "
                                     "Thread.currentThread().join()"},
          .early_exit = Variant{.body = "System.exit(0)"},
          .early_failing_exit = Variant{.body = "System.exit(1)"}};
}

std::string JavaMethods(std::string_view package, std::string_view before, std::string_view after) {
  return fmt::format(
      "@{0}.{1} public void open() {{ SETUP; }}\n@{0}.{2} public void close() {{ TEARDOWN; }}\n"
      "@{0}.Test public void fee() throws Exception {{ BODY; }}\n",
      package, before, after);
}

ToolUnderTest Junit4() {
  ToolUnderTest tool = JavaTool("Junit4", JavaMethods("org.junit", "Before", "After"),
                                CompileAndRun(kJunit4, "OPTIONS ShopTest"));
  tool.nothing_matched = {.options =
                              "--filter=org.junit.experimental.categories.IncludeCategories=Shop"};
  tool.skipped = {.body = "org.junit.Assume.assumeTrue(false)"};
  return tool;
}

ToolUnderTest JunitPlatform() {
  ToolUnderTest tool =
      JavaTool("JunitPlatform", JavaMethods("org.junit.jupiter.api", "BeforeEach", "AfterEach"),
               CompileAndRun(kJunitPlatform, "OPTIONS -c ShopTest"));
  tool.nothing_matched = {.options = "--include-tag other"};
  tool.skipped = {.body = "org.junit.jupiter.api.Assumptions.assumeTrue(false)"};
  return tool;
}

ToolUnderTest TestNg() {
  ToolUnderTest tool =
      JavaTool("TestNg", JavaMethods("org.testng.annotations", "BeforeMethod", "AfterMethod"),
               CompileAndRun(kTestNg, "OPTIONS -testclass ShopTest"));
  tool.nothing_matched = {.options = "-groups other"};
  tool.skipped = {.body = "throw new org.testng.SkipException(\"later\")"};
  return tool;
}

ToolUnderTest MainMethod() {
  ToolUnderTest tool =
      JavaTool("Main", "public static void main(String[] words) throws Exception { BODY; }\n",
               CompileAndRun({.main = "ShopTest"}, ""));
  tool.fixture_error = tool.teardown_error = kImpossible;
  tool.early_exit = {.body = "Runtime.getRuntime().halt(0)"};
  return tool;
}

FAULTLINE_CONFORMANCE(Java, Junit4(), JunitPlatform(), TestNg(), MainMethod());

}  // namespace
}  // namespace faultline::testing
