# frozen_string_literal: true

module Faultline
  # Converts exceptions to the Problem and Case messages of report.proto.
  module Problems
    MAX_FRAMES = 60
    PASSED = { state: 'STATE_PASSED' }.freeze
    ASSERTION = /Assertion|Expectations?NotMet|MockExpectationError|Mocha::ExpectationError/.freeze
    REQUIRING = /:in [`'](Kernel[#.])?require(_relative)?'/.freeze
    NAME_HOOK = /:in .*\b(method|const)_missing'/.freeze
    BAD_ARGUMENTS = /\A(wrong number of arguments|unknown keyword)/.freeze
    ARGUMENT_COUNTS = /\(given (\d{1,4}), expected (?:\d+\.\.)?(\d{1,4})[);]/.freeze
    FORWARDING = /[(,]\s*(\*\*?\w*|\.\.\.)\s*[,)]/.freeze
    # Matches the missing-method messages of RSpec's predicate matchers and verifying doubles.
    NO_SUCH_METHOD = /\Aexpected (?!nil ).* to respond to `|does not implement.*: \S+/.freeze

    class << self
      # Starts recording the latest name or argument error, which an assertion may later catch.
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
        { type: error.class.name || 'Exception', message: message(error) + call_suffix(error),
          trace: places(error).first(MAX_FRAMES).join("\n"), importing: importing?(error),
          extraArgument: extra_argument(error) }.compact
      end

      private

      def assertion?(error)
        error.class.ancestors.any? { |kind| ASSERTION.match?(kind.name.to_s) } &&
          !NO_SUCH_METHOD.match?(message(error))
      end

      # Returns the name or argument error that an assertion such as assert_raises quotes.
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

        # Frames beyond the plugin's frames belong to the program that started the test tool.
        inner = frames(error).take_while { |frame| !frame.start_with?(Journal::FOLDER) }
        !assertion?(error) && inner.any? { |frame| REQUIRING.match?(frame) }
      end

      def message(error)
        error.message.to_s.dup.force_encoding(Encoding::UTF_8).scrub
      rescue StandardError
        '(cannot be printed)'
      end

      # Returns the name of the method that rejected its arguments, which Ruby's message omits.
      def callee(error)
        frames(error).first.to_s[/([^`'#. ]+)'\z/, 1] if bad_arguments?(error)
      end

      def call_suffix(error)
        callee(error) ? " in a call to #{callee(error)}" : ''
      end

      # Returns an ExtraArgument message if the call passed too many positional arguments.
      def extra_argument(error)
        given, taken = ARGUMENT_COUNTS.match(message(error))&.captures&.map(&:to_i)
        { function: callee(error), position: taken + 1 } if given && given > taken && callee(error)
      end

      def frames(error)
        (error.backtrace || []).map(&:scrub)
      end

      # Returns the frames, most likely cause first. Skips methods that only reject or forward a
      # call.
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
