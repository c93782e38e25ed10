#include "tests/runner/conformance/conformance.h"

namespace faultline::testing {
namespace {

ToolUnderTest RubyTool(const std::string& name, const std::string& test, const std::string& command,
                       const std::string& assertion, const std::string& skip) {
  return {
      .name = name,
      .files = {{"shop_test.rb", "require './shop'\nTOP\n" + test},
                {"shop.rb", "module Shop\n  FEE = 8\nend\n"}},
      .command = command,
      .no_op = "nil",
      .assertion = {.body = assertion},
      .nothing_matched = Variant{.options = "-n other"},
      .skipped = Variant{.body = skip},
      .build_error = Variant{.top = "x = ("},
      .import_error = Variant{.body = "require 'gone'"},
      .fixture_error = Variant{.setup = assertion},
      .teardown_error = Variant{.teardown = assertion},
      .new_name = Variant{.body = "Shop.tax"},
      .crash = Variant{.body = "trap('ABRT', 'SYSTEM_DEFAULT'); Process.kill('ABRT', $$); sleep"},
      .timeout = Variant{.body = "File.write('hanging', ''); sleep"},
      .early_exit = Variant{.body = "exit 0"},
      .early_failing_exit = Variant{.body = "exit 1"}};
}

ToolUnderTest Rspec() {
  ToolUnderTest tool = RubyTool("Rspec",
                                "RSpec.describe Shop do\n  before { SETUP }\n  after { TEARDOWN }\n"
                                "  it('charges') { BODY }\nend\n",
                                "rspec shop_test.rb OPTIONS", "expect(Shop::FEE).to eq 0", "skip");
  tool.nothing_matched = {.options = "-e other"};
  return tool;
}

const std::string kRubyMethods =
    "  def setup() SETUP end\n  def teardown() TEARDOWN end\n  def test_fee() BODY end\nend\n";

ToolUnderTest Minitest() {
  return RubyTool("Minitest",
                  "require 'minitest/autorun'\nclass T < Minitest::Test\n" + kRubyMethods,
                  "ruby shop_test.rb OPTIONS", "assert_equal 0, Shop::FEE", "skip");
}

ToolUnderTest TestUnit() {
  return RubyTool("TestUnit",
                  "require 'test/unit'\nclass T < Test::Unit::TestCase\n" + kRubyMethods,
                  "ruby shop_test.rb OPTIONS", "assert_equal 0, Shop::FEE", "omit");
}

ToolUnderTest RubyScript() {
  ToolUnderTest tool = RubyTool("Script", "class AssertionError < StandardError; end\nBODY\n",
                                "ruby shop_test.rb", "raise AssertionError", "");
  tool.nothing_matched = tool.skipped = tool.fixture_error = tool.teardown_error = kImpossible;
  tool.early_exit = {.body = "exit! 0"};
  return tool;
}

FAULTLINE_CONFORMANCE(Ruby, Rspec(), Minitest(), TestUnit(), RubyScript());

}  // namespace
}  // namespace faultline::testing
