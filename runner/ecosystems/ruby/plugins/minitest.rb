# frozen_string_literal: true

module Faultline
  # Reports on Minitest 5 and later.
  module MinitestPlugin
    # One run of a test. `body` holds the indexes of the failures that came from the test's body.
    Attempt = Struct.new(:test, :name, :body)

    # Extends each test instance, so that these methods wrap all of the project's hooks.
    module Phases
      def after_setup
        super
        Journal.begin_body(MinitestPlugin.current.name)
        @faultline_body_start = failures.size
      end

      def before_teardown
        start = @faultline_body_start
        MinitestPlugin.current.body = (start...failures.size) if start
        super
      end
    end

    # Prepended to Minitest::Test. Ignores retries, and tests that run inside another test.
    module Test
      def run
        unless MinitestPlugin.current
          @faultline_body_start = nil
          MinitestPlugin.current = Attempt.new(self, MinitestPlugin.id(self.class.name, name))
          extend Phases
        end
        super
      end
    end

    # Records each result, including errors outside any test, such as those from before_all.
    class Reporter < ::Minitest::AbstractReporter
      def record(result)
        attempt = MinitestPlugin.current
        MinitestPlugin.current = nil
        attempt ||= Attempt.new(result, MinitestPlugin.id(result.class_name, result.name))
        file, = result.source_location if result.respond_to?(:source_location)
        Journal.record(attempt.name, file, outcome(attempt.test.failures, attempt.body || []))
      end

      private

      def outcome(failures, body_indexes)
        skips, rest = failures.each_with_index.partition { |each, _| each.is_a?(::Minitest::Skip) }
        body, hooks = rest.partition { |each, index| body_indexes.include?(index) || mock?(each) }
        hooks.each { |each, _| Journal.obstacle('FIXTURE_ERROR', Problems.describe(each.error)) }
        return Problems.failure(body.first.first.error) unless body.empty?

        skips.empty? ? Problems::PASSED : Problems.skipped(skips.first.first.message)
      end

      # Mocha verifies the body's expectations in a hook, but they count as part of the body.
      def mock?(failure)
        failure.message.start_with?('not all expectations were satisfied')
      end
    end

    # Replaces the parallel executor, and runs each test as soon as it is queued.
    class SerialExecutor
      def <<(job)
        suite, name, reporter = job
        Journal.record_disabled_feature('parallel workers')
        reporter.prerecord(suite, name)
        reporter.record(suite.new(name).run)
      end

      def size
        1
      end

      def start; end

      def shutdown; end
    end

    # Prepended to the Minitest module itself.
    module Runner
      def run(args = [])
        return super if Journal.running? || args.include?('-h') || args.include?('--help')

        Problems.watch
        ::Minitest::Test.prepend(Test)
        Journal.run('minitest') { super(MinitestPlugin.with_fixed_seed(args)) }
      end

      def init_plugins(options)
        return super if MinitestPlugin.current

        Journal.record_disabled_feature('fail-fast') if options.delete(:fail_fast)
        super
        reporter << Reporter.new
        self.parallel_executor = SerialExecutor.new
      end
    end

    class << self
      attr_accessor :current

      def waiting?
        ::Minitest.class_variable_get(:@@installed_at_exit)
      end

      # Removes the position from a spec's name, unless the spec has no description.
      def id(suite, name)
        "#{suite}##{name.to_s.sub(/\Atest_\d{4}_(?!anonymous\z)/, '')}"
      end

      def with_fixed_seed(args)
        return args if ENV.key?('SEED') || args.grep(/\A(-s|--seed)/).any?

        Journal.record_disabled_feature('random order')
        args + ['--seed=1']
      end
    end

    self.current = nil
    ::Minitest.singleton_class.prepend(Runner)
  end
end
