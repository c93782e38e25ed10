# frozen_string_literal: true

module Faultline
  # Reports on Minitest 5 and later.
  module MinitestPlugin
    # One test as it runs. Of its failures, those at the indexes in `body` are from its body.
    Attempt = Struct.new(:test, :name, :body)

    # Extends each test, so that these come outside all of the project's hooks.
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

    # Prepended to Minitest::Test. Only a first attempt counts, and no test within a test.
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

    # Records each result. It also hears of errors outside any test, as from a before_all.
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

      # Mocha checks the body's expectations in a hook.
      def mock?(failure)
        failure.message.start_with?('not all expectations were satisfied')
      end
    end

    # Takes the place of threads or processes, and runs each test as it is queued.
    class SerialExecutor
      def <<(job)
        suite, name, reporter = job
        Journal.turned_off('parallel workers')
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

        Journal.turned_off('fail-fast') if options.delete(:fail_fast)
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

      # A spec's name has its position, which only one without a description needs.
      def id(suite, name)
        "#{suite}##{name.to_s.sub(/\Atest_\d{4}_(?!anonymous\z)/, '')}"
      end

      def with_fixed_seed(args)
        return args if ENV.key?('SEED') || args.grep(/\A(-s|--seed)/).any?

        Journal.turned_off('random order')
        args + ['--seed=1']
      end
    end

    self.current = nil
    ::Minitest.singleton_class.prepend(Runner)
  end
end
