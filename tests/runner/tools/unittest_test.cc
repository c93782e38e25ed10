#include "tests/runner/tools/support/scenario.h"

namespace faultline::testing {
namespace {

Argv Unittest(const Argv& arguments = {"test_a.T.test_a"}) {
  Argv argv = {Python(), "-m", "unittest"};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  return argv;
}

// The first line of `methods` is line 3.
Files Class(const std::string& methods, const std::string& shop = "") {
  return {{"test_a.py", "import os, sys, unittest, shop\nclass T(unittest.TestCase):\n" + methods},
          {"shop.py", shop}};
}

Files UnittestBody(const std::string& body, const std::string& shop = "") {
  return Class("  def test_a(self): " + body + "\n", shop);
}

Files Subtests(const std::string& body) {
  return UnittestBody("\n    for n in range(3):\n      with self.subTest(n=n): " + body);
}

const std::string kTest = "  def test_a(self): pass\n";
const std::string kUnittestPassed = "passed [test_a.T.test_a]";
const std::string kUnittestFailed = "failed [test_a.T.test_a] ";

const std::vector<Scenario> kUnittestSituations = {
    {"Pass", UnittestBody("pass"), Unittest(), kUnittestPassed},
    {"Discovery", UnittestBody("pass"), Unittest({"discover", "-v"}), kUnittestPassed},
    {"Assertion", UnittestBody("self.assertEqual(8, 0)"), Unittest(),
     kUnittestFailed + "assertion AssertionError at test_a.py:3", "8 != 0"},
    {"Exception", UnittestBody("tax"), Unittest(),
     kUnittestFailed + "exception NameError at test_a.py:3 missing tax"},
    {"ImportError", UnittestBody("pass", "import gone"), Unittest(),
     "IMPORT_ERROR ModuleNotFoundError at shop.py:1 missing gone"},
    {"ImportErrorInDiscovery", UnittestBody("pass", "from os import gone"), Unittest({}),
     "IMPORT_ERROR ImportError at shop.py:1 missing gone"},
    {"SyntaxError", UnittestBody("pass", "x = ("), Unittest(),
     "COLLECTION_ERROR SyntaxError at shop.py:1"},
    {"ImportErrorInBody", UnittestBody("import gone"), Unittest(),
     "IMPORT_ERROR ModuleNotFoundError at test_a.py:3 missing gone"},
    {"NoSuchMethod", UnittestBody("pass"), Unittest({"test_a.T.test_b"}), "NOTHING_MATCHED",
     "test_b"},
    {"NoSuchModule", UnittestBody("pass"), Unittest({"test_b"}), "NOTHING_MATCHED", "test_b"},
    {"NoKeywordMatches", UnittestBody("pass"), Unittest({"-k", "other"}), "NOTHING_MATCHED"},
    {"Skipped", UnittestBody("self.skipTest('later')"), Unittest(), "SKIPPED", "later"},
    {"SkippedByDecorator", Class("  @unittest.skip('later')\n" + kTest), Unittest(), "SKIPPED"},
    {"ExpectedFailure", Class("  @unittest.expectedFailure\n  def test_a(self): assert 0"),
     Unittest(), "SKIPPED"},
    {"UnexpectedPass", Class("  @unittest.expectedFailure\n" + kTest), Unittest(), "SKIPPED"},
    {"SetUpFails", Class("  def setUp(self): assert 0\n" + kTest), Unittest(),
     "FIXTURE_ERROR AssertionError at test_a.py:3"},
    {"SetUpClassFails", Class("  @classmethod\n  def setUpClass(cls): 1 / 0\n" + kTest), Unittest(),
     "FIXTURE_ERROR ZeroDivisionError at test_a.py:4"},
    {"CleanUpFails", UnittestBody("self.addCleanup(lambda: 1 / 0)"), Unittest(),
     "FIXTURE_ERROR ZeroDivisionError at test_a.py:3"},
    {"ExitZero", UnittestBody("os._exit(0)"), Unittest(), "EARLY_EXIT"},
    {"ExitAtLoad", UnittestBody("pass", "raise SystemExit"), Unittest(), "EARLY_EXIT"},
    {"Crash", UnittestBody("os.abort()"), Unittest(), "CRASH SIGABRT"},
    {"DeclaredCrash", UnittestBody("os.abort()"), Unittest(),
     "failed [test_a.T.test_a] crash SIGABRT", "", v1::FAILS_BY_CRASH},
    {"SubtestFails", Subtests("assert n != 1"), Unittest(),
     kUnittestFailed + "assertion AssertionError at test_a.py:5"},
    {"SubtestsPass", Subtests("pass"), Unittest(), kUnittestPassed},
    {"SubtestSkipped", Subtests("n == 1 and self.skipTest('')"), Unittest(),
     "passed [test_a.T.test_a (skipped subtests: 1)]"},
    {"FailFast", UnittestBody("assert 0\n  def test_b(self): pass"), Unittest({"-f"}),
     kUnittestFailed + "assertion AssertionError at test_a.py:3; passed [test_a.T.test_b]; "
                       "off: stopping at the first failure"},
};

FAULTLINE_SCENARIOS(Unittest, kUnittestSituations);

}  // namespace
}  // namespace faultline::testing
