#include "tests/runner/tools/support/scenario.h"

namespace faultline::testing {
namespace {

const std::string kRubyShop = R"(class Shop
  def self.fee(total) = 800 / total
  def self.label(name, bold: false) = name.upcase
  def self.quote(*arguments) = fee(*arguments)
  def self.typo = fea(1)
end
)";

// The first line of `source` is line 2.
Files Spec(const std::string& source, Files others = {}) {
  others["spec/a_spec.rb"] = "require 'shop'; RSpec.describe Shop do\n" + source + "\nend\n";
  others["lib/shop.rb"] = kRubyShop;
  return others;
}

Files Example(const std::string& body, const Files& others = {}) {
  return Spec("it('works') { " + body + " }", others);
}

Files Configured(const std::string& ruby) {
  return {{".rspec", "--require helper"}, {"spec/helper.rb", ruby}};
}

const std::string kExamplePassed = "passed [spec/a_spec.rb: Shop works]";
const std::string kExampleFailed = "failed [spec/a_spec.rb: Shop works] ";
const std::string kNotMet = "assertion RSpec::Expectations::ExpectationNotMetError at ";
const std::string kExampleAsserted = kExampleFailed + kNotMet + "spec/a_spec.rb:2";
const std::string kExampleLacksTax =
    kExampleFailed + "exception NoMethodError at spec/a_spec.rb:2 missing tax";
const std::string kRspecHookFailed =
    "FIXTURE_ERROR RSpec::Expectations::ExpectationNotMetError at spec/a_spec.rb:2";

const std::vector<Scenario> kRspecRuns = {
    {"Exception",
     Example("Shop.fee(0)"),
     {"rspec"},
     kExampleFailed + "exception ZeroDivisionError at lib/shop.rb:2"},
    {"MethodOfNil",
     Example("nil.tax"),
     {"rspec"},
     kExampleFailed + "exception NoMethodError at spec/a_spec.rb:2"},
    {"TypoInTheSource",
     Example("Shop.typo"),
     {"rspec"},
     kExampleFailed + "exception NoMethodError at lib/shop.rb:5 missing fea"},
    {"NewConstant",
     Example("Shop::TAX"),
     {"rspec"},
     kExampleFailed + "exception NameError at spec/a_spec.rb:2 missing TAX"},
    {"NewKeyword",
     Example("Shop.label('a', size: 1)"),
     {"rspec"},
     kExampleFailed + "exception ArgumentError at spec/a_spec.rb:2 missing size"},
    {"NewArgumentPassedOn",
     Example("Shop.quote(1, 2)"),
     {"rspec"},
     kExampleFailed + "exception ArgumentError at spec/a_spec.rb:2 missing parameter 2 of fee"},
    {"NewPredicate",
     Example("expect(Shop.new).to be_open"),
     {"rspec"},
     kExampleFailed +
         "exception RSpec::Expectations::ExpectationNotMetError at spec/a_spec.rb:2 missing open?"},
    {"NewNameInsideAMatcher",
     Example("expect { Shop.tax }.not_to raise_error"),
     {"rspec"},
     kExampleLacksTax},
    {"SourcesErrorInsideAMatcher",
     Example("expect { Shop.typo }.not_to raise_error"),
     {"rspec"},
     kExampleFailed + "exception NoMethodError at lib/shop.rb:5 missing fea"},
    {"NewFile",
     Example("File.read('rates.csv')"),
     {"rspec"},
     kExampleFailed + "exception Errno::ENOENT at spec/a_spec.rb:2 missing rates.csv"},
    {"MessageNotReceived",
     Example("expect(Shop).to receive(:fee)"),
     {"rspec"},
     kExampleFailed + "assertion RSpec::Mocks::MockExpectationError at spec/a_spec.rb:2"},
    {"LazyLet",
     Spec("let(:fee) { expect(1).to eq 2 }; it('works') { fee }"),
     {"rspec"},
     kExampleAsserted},
    {"EagerLet",
     Spec("let!(:fee) { expect(1).to eq 2 }; it('works') {}"),
     {"rspec"},
     kRspecHookFailed},
    {"BeforeAll",
     Spec("before(:all) { expect(1).to eq 2 }; it('works') {}"),
     {"rspec"},
     kRspecHookFailed},
    {"AfterAll",
     Spec("after(:all) { expect(1).to eq 2 }; it('works') {}"),
     {"rspec"},
     kRspecHookFailed},
    {"Aggregated",
     Spec("it('works', :aggregate_failures) { 2.times { expect(1).to eq 2 } }"),
     {"rspec"},
     kExampleAsserted},
    {"AggregatedFromAHook",
     Spec("before { expect(1).to eq 2 }; it('works', :aggregate_failures) {}"),
     {"rspec"},
     kRspecHookFailed},
    {"Pending", Example("pending; raise"), {"rspec"}, "SKIPPED"},
    {"PendingThatPasses", Example("pending"), {"rspec"}, "SKIPPED"},
    {"DryRun", Example(""), {"rspec", "--dry-run"}, "SKIPPED"},
    {"Version", Example(""), {"rspec", "--version"}, "NO_EVIDENCE"},
    {"LoadError",
     Spec("require 'gone'"),
     {"rspec"},
     "IMPORT_ERROR LoadError at spec/a_spec.rb:2 missing gone"},
    {"NoDescription",
     Spec("it { expect(1).to eq 1 }\nit { expect(1).to eq 2 }"),
     {"rspec"},
     "failed [spec/a_spec.rb: Shop (example 2)] " + kNotMet +
         "spec/a_spec.rb:3; passed [spec/a_spec.rb: Shop (example 1)]"},
    {"FailFastAndRandomOrder",
     Spec("it('works') { expect(1).to eq 2 }; it('too') {}"),
     {"rspec", "--fail-fast", "--order", "rand"},
     kExampleAsserted + "; passed [spec/a_spec.rb: Shop too]; off: fail-fast, random order"},
    {"Retries",
     Spec("it('works', retry: 2) { expect($tries = $tries.to_i + 1).to eq 2 }",
          Configured("require 'rspec/retry'")),
     {"rspec"},
     kExampleAsserted + "; off: retries"},
    {"CoverageThreshold",
     Example("", Configured("require 'simplecov'; SimpleCov.start { minimum_coverage 100 }")),
     {"rspec"},
     kExamplePassed + "; off: coverage thresholds"},
    {"BundleExec",
     Example("Shop.tax", {{"Gemfile", "gem 'rspec'"}}),
     {"bundle", "exec", "rspec"},
     kExampleLacksTax},
    {"Rake",
     Example("", {{"Rakefile", "require 'rspec/core/rake_task'; RSpec::Core::RakeTask.new"}}),
     {"rake", "spec"},
     kExamplePassed},
};

FAULTLINE_SCENARIOS(Rspec, kRspecRuns);

// The first line of `source` is line 2.
Files MinitestFile(const std::string& source) {
  return {{"test/a_test.rb", "require 'minitest/autorun'; require 'shop'\n" + source + "\n"},
          {"lib/shop.rb", kRubyShop},
          {"Gemfile", "gem 'minitest'; gem 'rake'"},
          {"Rakefile",
           "require 'rake/testtask'; Rake::TestTask.new { |t| t.pattern = 'test/*_test.rb' }"}};
}

Files MinitestBody(const std::string& body, const std::string& settings = "") {
  return MinitestFile("class T < Minitest::Test; " + settings + "; def test_a() " + body +
                      " end end");
}

const Argv kRakeTest = {"rake", "test"};

const std::vector<Scenario> kMinitestRuns = {
    {"Rake", MinitestBody("assert false"), kRakeTest,
     "failed [T#test_a] assertion Minitest::Assertion at test/a_test.rb:2; off: random order"},
    {"BundleExec",
     MinitestBody("Shop.fee(0)"),
     {"bundle", "exec", "rake", "test"},
     "failed [T#test_a] exception ZeroDivisionError at lib/shop.rb:2; off: random order"},
    {"Spec", MinitestFile("describe(Shop) { it('works') { _(1).must_equal 1 } }"), kRakeTest,
     "passed [Shop#works]; off: random order"},
    {"NewNameInAssertRaises", MinitestBody("assert_raises(KeyError) { Shop.tax }"), kRakeTest,
     "failed [T#test_a] exception NoMethodError at test/a_test.rb:2 missing tax; off: random "
     "order"},
    {"Parallel", MinitestBody("assert_same Thread.main, Thread.current", "parallelize_me!"),
     kRakeTest, "passed [T#test_a]; off: parallel workers, random order"},
    {"ErrorWhileLoading",
     MinitestFile("Shop.fee(0)"),
     {"ruby", "-Ilib", "test/a_test.rb"},
     "COLLECTION_ERROR ZeroDivisionError at lib/shop.rb:2"},
    {"LoadErrorUnderRake", MinitestFile("require 'gone'"), kRakeTest,
     "IMPORT_ERROR LoadError at test/a_test.rb:2 missing gone"},
    {"NothingMatchedUnderRake",
     MinitestBody(""),
     {"rake", "test", "TESTOPTS=--name=other"},
     "NOTHING_MATCHED; off: random order"},
};

FAULTLINE_SCENARIOS(Minitest, kMinitestRuns);

}  // namespace
}  // namespace faultline::testing
