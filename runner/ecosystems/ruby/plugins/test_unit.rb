# frozen_string_literal: true

module Faultline
  # Reports on the test-unit gem.
  module TestUnitPlugin
    # One run of a test.
    Attempt = Struct.new(:test, :name, :escaped, :outcome)

    # Prepended to Test::Unit::TestCase.
    module TestCase
      def run(*)
        return super if TestUnitPlugin.current

        attempt = TestUnitPlugin.current = Attempt.new(self, "#{self.class.name}##{local_name}")
        super
        TestUnitPlugin.current = nil
        Journal.record(attempt.name, method(method_name).source_location&.first, attempt.outcome)
      end

      private

      def run_test
        attempt = TestUnitPlugin.attempt_of(self)
        Journal.begin_body(attempt.name)
        super
        attempt.outcome ||= Problems::PASSED
      rescue Exception => e # rubocop:disable Lint/RescueException
        attempt.escaped = e
        raise
      end

      def handle_exception(error)
        attempt = TestUnitPlugin.attempt_of(self)
        if error.equal?(attempt.escaped) && !TestUnitPlugin.skip?(error)
          attempt.outcome = Problems.failure(error)
        elsif attempt.equal?(TestUnitPlugin.current)
          TestUnitPlugin.failed_in_hook(error)
        end
        super
      end

      %i[add_omission add_pending].each do |name|
        define_method(name) do |fault|
          TestUnitPlugin.attempt_of(self).outcome = Problems.skipped(fault.message)
          super(fault)
        end
      end
    end

    # Prepended to Test::Unit::TestSuite, which runs `startup` and `shutdown`.
    module TestSuite
      private

      def handle_exception(error, *)
        TestUnitPlugin.failed_in_hook(error) unless TestUnitPlugin.current
        super
      end
    end

    # Prepended to Test::Unit::AutoRunner.
    module AutoRunner
      def run
        return super if Journal.running?

        Problems.watch
        ::Test::Unit::TestCase.prepend(TestCase)
        ::Test::Unit::TestSuite.prepend(TestSuite)
        Journal.record_disabled_feature('fail-fast') if @stop_on_failure
        @stop_on_failure = false
        Journal.run('test-unit') { super }
      end
    end

    class << self
      attr_accessor :current

      # Returns the test's attempt. A test inside another test gets one that is never recorded.
      def attempt_of(test)
        current&.test.equal?(test) ? current : Attempt.new(test, current&.name)
      end

      def skip?(error)
        error.is_a?(::Test::Unit::OmittedError) || error.is_a?(::Test::Unit::PendedError)
      end

      def failed_in_hook(error)
        return if skip?(error) || error.is_a?(SystemExit)

        Journal.obstacle('FIXTURE_ERROR', Problems.describe(error))
      end
    end

    self.current = nil
    ::Test::Unit::AutoRunner.prepend(AutoRunner)
  end
end
