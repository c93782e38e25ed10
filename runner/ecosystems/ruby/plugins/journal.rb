# frozen_string_literal: true

module Faultline
  # Writes the journal that Faultline reads: proto/faultline/tools/v1/report.proto describes it. It
  # keeps references to the methods that it calls, since tests may stub them.
  module Journal
    MAX_TEXT = 4000
    FOLDER = __dir__
    GET_PID = Process.method(:pid)
    PID = Process.pid
    # The launcher is this process's parent: see runner/launcher/paths.h.
    EXEMPTION = File.join(FOLDER, '..', 'exempt', Process.ppid.to_s)
    FILE = File.open(File.join(FOLDER, 'journal'), 'ab').tap { |file| file.sync = true }

    class << self
      # The test tool being reported on, or nil while the journal is about the script.
      attr_reader :tool

      # Makes the journal report on this tool, and stops the interception of child programs. Does
      # nothing if another tool has already claimed the journal.
      def claim(name)
        return if @tool

        @tool = name
        write(tool: name)
        File.write(EXEMPTION, '')
      end

      # Returns true if a tool is running. A tool that starts meanwhile is part of a test.
      def running?
        @running ||= false
      end

      # Wraps a tool's whole run. One process may run several tools in sequence.
      def run(name)
        claim(name)
        @running = true
        result = yield
        @running = false
        turn_off_coverage_thresholds
        write(finished: true) unless @open_case
        result
      end

      def close
        obstacle('EARLY_EXIT', message: 'it exited before its tests had finished') if running?
      end

      def begin_body(name)
        @open_case = name
        write(began: true, latestCase: name)
      end

      # `outcome` has the fields of a Case message, or is nil if the case produced only obstacles.
      def record(name, file, outcome)
        @open_case = nil
        write(cases: [outcome.merge(name: name, file: file.to_s)]) if outcome
      end

      def obstacle(cause, problem)
        write(obstacles: [{ cause: "CAUSE_#{cause}", problem: problem }])
      end

      def record_disabled_feature(feature)
        write(adjustments: [feature])
      end

      def write(report)
        # Ignore writes from a forked child of a test, which may continue into the test tool's code.
        FILE.write("#{json(report)}\n") if GET_PID.call == PID
      end

      private

      def turn_off_coverage_thresholds
        return unless defined?(::SimpleCov) && ::SimpleCov.respond_to?(:minimum_coverage_by_file)

        %i[minimum_coverage minimum_coverage_by_file].each do |setting|
          next if [0, {}].include?(::SimpleCov.public_send(setting))

          ::SimpleCov.public_send(setting, 0)
          record_disabled_feature('coverage thresholds')
        end
      end

      def json(value)
        case value
        when Hash then "{#{value.map { |key, item| "#{json(key)}:#{json(item)}" }.join(',')}}"
        when Array then "[#{value.map { |item| json(item) }.join(',')}]"
        when true, false then value.to_s
        else quote(value.to_s)
        end
      end

      def quote(text)
        valid = text[0, MAX_TEXT].dup.force_encoding(Encoding::UTF_8).scrub
        "\"#{valid.gsub(/["\\\x00-\x1f]/) { |character| format('\u%04x', character.ord) }}\""
      end
    end
  end
end
