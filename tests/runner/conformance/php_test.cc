#include "tests/runner/conformance/conformance.h"

namespace faultline::testing {
namespace {

ToolUnderTest PhpTool(const std::string& name, const std::string& test, const std::string& command,
                      const std::string& assertion) {
  return {.name = name,
          .files = {{"ShopTest.php", "<?php\nrequire 'Shop.php';\nTOP\n" + test},
                    {"Shop.php", "<?php\nclass Shop { const FEE = 8; }\n"}},
          .command = command,
          .no_op = "null",
          .assertion = {.body = assertion},
          .nothing_matched = Variant{.options = "--filter other"},
          .skipped = Variant{.body = "$this->markTestSkipped()"},
          .build_error = Variant{.top = "$x = (;"},
          .import_error = Variant{.body = "new Gone()"},
          .fixture_error = Variant{.setup = assertion},
          .teardown_error = Variant{.teardown = assertion},
          .new_name = Variant{.body = "Shop::tax()"},
          .crash = Variant{.body = "posix_kill(getmypid(), SIGSEGV)"},
          .timeout = Variant{.body = "touch('hanging'); pcntl_sigwaitinfo([SIGUSR1])"},
          .early_exit = Variant{.body = "exit(0)"},
          .early_failing_exit = Variant{.body = "exit(1)"}};
}

ToolUnderTest Phpunit() {
  return PhpTool("Phpunit",
                 "class ShopTest extends PHPUnit\\Framework\\TestCase {\n"
                 "  function setUp(): void { SETUP; }\n  function tearDown(): void { TEARDOWN; }\n"
                 "  function testFee() { BODY; $this->assertTrue(true); }\n}\n",
                 "phpunit OPTIONS ShopTest.php", "$this->assertSame(0, Shop::FEE)");
}

ToolUnderTest PhpScript() {
  ToolUnderTest tool =
      PhpTool("Script", "BODY;\n", "php -d zend.assertions=1 ShopTest.php", "assert(!Shop::FEE)");
  tool.nothing_matched = tool.skipped = tool.fixture_error = tool.teardown_error = kImpossible;
  tool.early_exit = {.body = "pcntl_exec('/bin/true')"};
  return tool;
}

FAULTLINE_CONFORMANCE(Php, Phpunit(), PhpScript());

}  // namespace
}  // namespace faultline::testing
