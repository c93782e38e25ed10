# frozen_string_literal: true

module Faultline
  # Reports on RSpec 3.
  module RSpecPlugin
    # One run of an example. Each error is attributed to the phase in which it was first seen.
    class Attempt
      attr_reader :name
      attr_writer :in_body

      def initialize(example)
        @example = example
        @file = example.metadata[:rerun_file_path].to_s.delete_prefix('./')
        @name = "#{@file}: #{description.gsub(/:0x\h{8,}/, '')}"
        @in_body = @began = false
        @from_body = {}.compare_by_identity
        @errors = []
      end

      def begin_body
        @in_body = @began = true
        Journal.begin_body(name)
      end

      def record_phase(error)
        @from_body[error] = @in_body unless @from_body.key?(error)
      end

      # Keeps the error even if a retry hook later clears it.
      def fail_with(error)
        record_phase(error)
        @errors << error
      end

      def record
        Journal.record(name, @example.metadata[:absolute_file_path], outcome)
      end

      private

      # For an example with no description, RSpec uses its last matcher or its line, which are
      # unstable.
      def description
        metadata = @example.metadata
        return metadata[:full_description].to_s unless metadata[:description].to_s.empty?

        position = @example.example_group.examples.index(@example).to_i + 1
        "#{metadata[:full_description].to_s.strip} (example #{position})"
      end

      def outcome
        return Problems.skipped(@example.execution_result.pending_message.to_s) if pending?
        return @began ? Problems::PASSED : Problems.skipped('it was not run') if @errors.empty?

        body, hooks = @errors.flat_map { |error| members(error) }.partition(&:last)
        hooks.each { |error, _| Journal.obstacle('FIXTURE_ERROR', Problems.describe(error)) }
        Problems.failure(body.first.first) unless body.empty?
      end

      def pending?
        @example.execution_result.status == :pending ||
          @errors.first.is_a?(::RSpec::Core::Pending::PendingExampleFixedError)
      end

      # Flattens an error into pairs of a single error and whether it came from the body.
      def members(error, from_body: false)
        from_body = @from_body.fetch(error, from_body)
        return [[error, from_body]] unless error.respond_to?(:all_exceptions)

        error.all_exceptions.flat_map { |inner| members(inner, from_body: from_body) }
      end
    end

    # Prepended to RSpec::Core::Example.
    module Example
      def faultline_attempt
        @faultline_attempt ||= Attempt.new(self)
      end

      %i[set_exception set_aggregate_failures_exception].each do |name|
        define_method(name) do |error|
          faultline_attempt.fail_with(error)
          super(error)
        end
      end

      private

      def start(reporter)
        RSpecPlugin.current ||= faultline_attempt
        super
      end

      def run_before_example
        super
        faultline_attempt.begin_body if faultline_attempt.equal?(RSpecPlugin.current)
      end

      def run_after_example
        faultline_attempt.in_body = false
        super
      end

      # A message that a double did not receive counts as a failure of the body.
      def verify_mocks
        faultline_attempt.in_body = true
        super
      ensure
        faultline_attempt.in_body = false
      end

      def finish(reporter)
        super.tap do
          next unless faultline_attempt.equal?(RSpecPlugin.current)

          RSpecPlugin.current = nil
          faultline_attempt.record
        end
      end
    end

    # Prepended to RSpec::Support, which receives aggregated failures as they happen.
    module Support
      def notify_failure(failure, *)
        RSpecPlugin.current&.record_phase(failure)
        super
      end
    end

    # Prepended to RSpec::Core::Reporter.
    module Reporter
      def notify_non_example_exception(error, context)
        RSpecPlugin.failed_outside_examples(error, context) unless RSpecPlugin.current
        super
      end
    end

    # Prepended to RSpec::Core::Runner.
    module Runner
      def run(*)
        return super if Journal.running?

        RSpecPlugin.install
        Journal.run('rspec') do
          super.tap { RSpecPlugin.stopped_early if world.wants_to_quit }
        end
      end

      def setup(*)
        super
        RSpecPlugin.adjust(configuration, options.options) unless RSpecPlugin.current
      end
    end

    class << self
      # The running attempt. An example that starts during it is part of that test.
      attr_accessor :current

      def install
        Problems.watch
        ::RSpec::Core::Example.prepend(Example)
        ::RSpec::Core::Reporter.prepend(Reporter)
        ::RSpec::Support.singleton_class.prepend(Support)
      end

      def adjust(configuration, options)
        force(configuration, 'fail-fast', fail_fast: false) if configuration.fail_fast
        ordering = configuration.ordering_registry.fetch(:global)
        random = ordering.is_a?(::RSpec::Core::Ordering::Random)
        seeded = options[:order].to_s.include?(':')
        force(configuration, 'random order', order: 'defined') if random && !seeded
        return unless defined?(::RSpec::Retry)

        ENV['RSPEC_RETRY_RETRY_COUNT'] = '1'
        Journal.record_disabled_feature('retries')
      end

      def failed_outside_examples(error, context)
        return if error.is_a?(SystemExit)

        cause = context.include?('while loading') ? 'COLLECTION_ERROR' : 'FIXTURE_ERROR'
        Journal.obstacle(cause, Problems.describe(error).merge(importing: error.is_a?(LoadError)))
      end

      def stopped_early
        Journal.obstacle('EARLY_EXIT', message: 'rspec quit before its examples had finished')
      end

      private

      def force(configuration, feature, setting)
        configuration.force(setting)
        Journal.record_disabled_feature(feature)
      end
    end

    self.current = nil
    ::RSpec::Core::Runner.prepend(Runner)
  end
end
