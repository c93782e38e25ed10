#include "tests/runner/conformance/conformance.h"

namespace faultline::testing {
namespace {

ToolUnderTest PythonTool(const std::string& name, const std::string& test,
                         const std::string& arguments) {
  return {.name = name,
          .files = {{"test_shop.py", test}, {"shop.py", "FEE = 8\n"}},
          .command = Python() + " " + arguments,
          .no_op = "pass",
          .assertion = {.body = "assert shop.FEE == 0"},
          .nothing_matched = Variant{.options = "-k other"},
          .skipped = Variant{.body = "raise unittest.SkipTest()"},
          .build_error = Variant{.top = "x = ("},
          .import_error = Variant{.body = "import gone"},
          .fixture_error = Variant{.setup = "assert 0"},
          .teardown_error = Variant{.teardown = "assert 0"},
          .new_name = Variant{.body = "shop.tax()"},
          .crash = Variant{.body = "os.abort()"},
          .timeout = Variant{.body = "open('hanging', 'w'); os.read(os.pipe()[0], 1)"},
          .early_exit = Variant{.body = "os._exit(0)"},
          .early_failing_exit = Variant{.body = "os._exit(1)"}};
}

const std::string kPythonImports = "import os, unittest, shop\nTOP\n";

ToolUnderTest Pytest() {
  return PythonTool("Pytest",
                    kPythonImports +
                        "import pytest\n@pytest.fixture\ndef db():\n  SETUP\n  yield\n  TEARDOWN\n"
                        "def test_fee(db):\n  BODY\n",
                    "-m pytest OPTIONS");
}

ToolUnderTest Unittest(const std::string& name, const std::string& arguments) {
  return PythonTool(name,
                    kPythonImports +
                        "class T(unittest.TestCase):\n  def setUp(self): SETUP\n"
                        "  def tearDown(self): TEARDOWN\n  def test_fee(self): BODY\n"
                        "if __name__ == '__main__': unittest.main()\n",
                    arguments);
}

// Doctests and scripts have no fixtures and no filter.
ToolUnderTest WithoutFixturesOrFilter(ToolUnderTest tool) {
  tool.nothing_matched = tool.fixture_error = tool.teardown_error = kImpossible;
  return tool;
}

ToolUnderTest Doctest() {
  ToolUnderTest tool = WithoutFixturesOrFilter(
      PythonTool("Doctest", kPythonImports + "def fee():\n  '''\n  >>> BODY\n  '''\n",
                 "-m doctest test_shop.py"));
  tool.assertion = {.body = "shop.FEE\n  0"};
  tool.skipped = {.body = "1 / 0  # doctest: +SKIP"};
  return tool;
}

ToolUnderTest PythonScript() {
  ToolUnderTest tool =
      WithoutFixturesOrFilter(PythonTool("Script", kPythonImports + "BODY\n", "test_shop.py"));
  tool.skipped = kImpossible;
  return tool;
}

FAULTLINE_CONFORMANCE(Python, Pytest(), Unittest("Unittest", "-m unittest OPTIONS"),
                      Unittest("UnittestMain", "test_shop.py OPTIONS"), Doctest(), PythonScript());

}  // namespace
}  // namespace faultline::testing
