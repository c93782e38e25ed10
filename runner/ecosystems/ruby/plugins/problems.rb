# frozen_string_literal: true

module Faultline
  # Turns exceptions into the Problems and Cases of report.proto.
  module Problems
    MAX_FRAMES = 60
    PASSED = { state: 'STATE_PASSED' }.freeze
    ASSERTION = /Assertion|Expectations?NotMet|MockExpectationError|Mocha::ExpectationError/.freeze
    REQUIRING = /:in [`'](Kernel[#.])?require(_relative)?'/.freeze
    NAME_HOOK = /:in .*\b(method|const)_missing'/.freeze
    BAD_ARGUMENTS = /\A(wrong number of arguments|unknown keyword)/.freeze
    FORWARDING = /[(,]\s*(\*\*?\w*|\.\.\.)\s*[,)]/.freeze
    # How RSpec's predicate matchers and verifying doubles say that a method is not there.
    NO_SUCH_METHOD = /\Aexpected (?!nil ).* to respond to `|does not implement.*: \S+/.freeze

    class << self
      # Keeps the latest error about a name or arguments, which an assertion may go on to catch.
      def watch
        @watch ||= TracePoint.new(:raise) do |point|
          error = point.raised_exception
          @latest = error if [NameError, ArgumentError, LoadError].any? { |kind| error.is_a?(kind) }
        end.tap(&:enable)
      end

      def skipped(reason)
        { state: 'STATE_SKIPPED', problem: { message: reason } }
      end

      def failure(error)
        error = misuse_behind(error) || error
        kind = assertion?(error) ? 'FAILURE_KIND_ASSERTION' : 'FAILURE_KIND_EXCEPTION'
        { state: 'STATE_FAILED', kind: kind, problem: describe(error) }
      end

      def describe(error)
        { type: error.class.name || 'Exception', message: message(error) + callee(error),
          trace: places(error).first(MAX_FRAMES).join("\n"), importing: importing?(error) }
      end

      private

      def assertion?(error)
        error.class.ancestors.any? { |kind| ASSERTION.match?(kind.name.to_s) } &&
          !NO_SUCH_METHOD.match?(message(error))
      end

      # The error about a name or arguments that an assertion such as assert_raises quotes.
      def misuse_behind(error)
        misuse = @latest if defined?(@latest)
        return unless misuse && assertion?(error) && about_a_name?(misuse)

        misuse if message(error).include?(message(misuse)[/\A[^"#\n]{0,60}/])
      end

      def about_a_name?(error)
        error.is_a?(ArgumentError) ? bad_arguments?(error) : !message(error).include?(' for nil')
      end

      def bad_arguments?(error)
        error.is_a?(ArgumentError) && BAD_ARGUMENTS.match?(message(error))
      end

      def importing?(error)
        return true if error.is_a?(LoadError) || error.is_a?(SyntaxError)

        # Frames outside the plugin's belong to whatever started the test tool.
        inner = frames(error).take_while { |frame| !frame.start_with?(Journal::FOLDER) }
        !assertion?(error) && inner.any? { |frame| REQUIRING.match?(frame) }
      end

      def message(error)
        error.message.to_s.dup.force_encoding(Encoding::UTF_8).scrub
      rescue StandardError
        '(cannot be printed)'
      end

      # Ruby's message does not say which method turned the arguments down.
      def callee(error)
        name = frames(error).first.to_s[/([^`'#. ]+)'\z/, 1] if bad_arguments?(error)
        name ? " in a call to #{name}" : ''
      end

      def frames(error)
        (error.backtrace || []).map(&:scrub)
      end

      # The likeliest to be at fault first: not a method that only turns down what it was asked.
      def places(error)
        all = frames(error).reject { |frame| frame.start_with?(Journal::FOLDER) }
        return message(error).lines.first(1) + all if error.is_a?(SyntaxError)
        return all.drop(1).drop_while { |frame| forwards?(frame) } if bad_arguments?(error)

        error.is_a?(NameError) ? all.drop_while { |frame| NAME_HOOK.match?(frame) } : all
      end

      def forwards?(frame)
        path, line = frame.match(/\A(.*?):(\d+)/)&.captures
        FORWARDING.match?(File.binread(path.to_s).lines[line.to_i - 1].to_s)
      rescue StandardError
        false
      end
    end
  end
end
