#include "tests/runner/tools/situation.h"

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

Files Body(const std::string& body, const std::string& shop = "") {
  return Class("  def test_a(self): " + body + "\n", shop);
}

Files Subtests(const std::string& body) {
  return Body("\n    for n in range(3):\n      with self.subTest(n=n): " + body);
}

const std::string kTest = "  def test_a(self): pass\n";
const std::string kPassed = "passed [test_a.T.test_a]";
const std::string kFailed = "failed [test_a.T.test_a] ";

const std::vector<Situation> kSituations = {
    {"Pass", Body("pass"), Unittest(), kPassed},
    {"Discovery", Body("pass"), Unittest({"discover", "-v"}), kPassed},
    {"Assertion", Body("self.assertEqual(8, 0)"), Unittest(),
     kFailed + "assertion AssertionError at test_a.py:3", "8 != 0"},
    {"Exception", Body("tax"), Unittest(),
     kFailed + "exception NameError at test_a.py:3 missing tax"},
    {"ImportError", Body("pass", "import gone"), Unittest(),
     "IMPORT_ERROR ModuleNotFoundError at shop.py:1 missing gone"},
    {"ImportErrorInDiscovery", Body("pass", "from os import gone"), Unittest({}),
     "IMPORT_ERROR ImportError at shop.py:1 missing gone"},
    {"SyntaxError", Body("pass", "x = ("), Unittest(), "COLLECTION_ERROR SyntaxError at shop.py:1"},
    {"ImportErrorInBody", Body("import gone"), Unittest(),
     "IMPORT_ERROR ModuleNotFoundError at test_a.py:3 missing gone"},
    {"NoSuchMethod", Body("pass"), Unittest({"test_a.T.test_b"}), "NOTHING_MATCHED", "test_b"},
    {"NoSuchModule", Body("pass"), Unittest({"test_b"}), "NOTHING_MATCHED", "test_b"},
    {"NoKeywordMatches", Body("pass"), Unittest({"-k", "other"}), "NOTHING_MATCHED"},
    {"Skipped", Body("self.skipTest('later')"), Unittest(), "SKIPPED", "later"},
    {"SkippedByDecorator", Class("  @unittest.skip('later')\n" + kTest), Unittest(), "SKIPPED"},
    {"ExpectedFailure", Class("  @unittest.expectedFailure\n  def test_a(self): assert 0"),
     Unittest(), "SKIPPED"},
    {"UnexpectedPass", Class("  @unittest.expectedFailure\n" + kTest), Unittest(), "SKIPPED"},
    {"SetUpFails", Class("  def setUp(self): assert 0\n" + kTest), Unittest(),
     "FIXTURE_ERROR AssertionError at test_a.py:3"},
    {"SetUpClassFails", Class("  @classmethod\n  def setUpClass(cls): 1 / 0\n" + kTest), Unittest(),
     "FIXTURE_ERROR ZeroDivisionError at test_a.py:4"},
    {"CleanUpFails", Body("self.addCleanup(lambda: 1 / 0)"), Unittest(),
     "FIXTURE_ERROR ZeroDivisionError at test_a.py:3"},
    {"ExitZero", Body("os._exit(0)"), Unittest(), "EARLY_EXIT"},
    {"ExitAtLoad", Body("pass", "raise SystemExit"), Unittest(), "EARLY_EXIT"},
    {"Crash", Body("os.abort()"), Unittest(), "CRASH SIGABRT"},
    {"DeclaredCrash", Body("os.abort()"), Unittest(), "failed [test_a.T.test_a] crash SIGABRT", "",
     v1::FAILS_BY_CRASH},
    {"SubtestFails", Subtests("assert n != 1"), Unittest(),
     kFailed + "assertion AssertionError at test_a.py:5"},
    {"SubtestsPass", Subtests("pass"), Unittest(), kPassed},
    {"SubtestSkipped", Subtests("n == 1 and self.skipTest('')"), Unittest(),
     "passed [test_a.T.test_a (skipped subtests: 1)]"},
    {"FailFast", Body("assert 0\n  def test_b(self): pass"), Unittest({"-f"}),
     kFailed + "assertion AssertionError at test_a.py:3; passed [test_a.T.test_b]; "
               "off: stopping at the first failure"},
};

FAULTLINE_SITUATIONS(Unittest, kSituations);

}  // namespace
}  // namespace faultline::testing
