# frozen_string_literal: true

module Faultline
  # Writes the journal that Faultline reads: proto/faultline/tools/v1/report.proto describes it.
  # It keeps its own references to what it calls, since tests may stub any of it.
  module Journal
    MAX_TEXT = 4000
    FOLDER = __dir__
    GET_PID = Process.method(:pid)
    PID = Process.pid
    # The launcher is this process's parent: see runner/launcher/paths.h.
    EXEMPTION = File.join(FOLDER, '..', 'exempt', Process.ppid.to_s)
    FILE = File.open(File.join(FOLDER, 'journal'), 'ab').tap { |file| file.sync = true }

    class << self
      # The test tool that it is about. Until there is one, it is about the script.
      attr_reader :tool

      # Has the journal be about this tool, unless another came first. Its children are left alone.
      def claim(name)
        return if @tool

        @tool = name
        write(tool: name)
        File.write(EXEMPTION, '')
      end

      # Whether a tool is running. One that starts now is part of a test.
      def running?
        @running ||= false
      end

      # Surrounds a tool's whole run. One process may run several tools in turn.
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

      # `outcome` has the fields of a Case, or is nil if the case gave only obstacles.
      def record(name, file, outcome)
        @open_case = nil
        write(cases: [outcome.merge(name: name, file: file.to_s)]) if outcome
      end

      def obstacle(cause, problem)
        write(obstacles: [{ cause: "CAUSE_#{cause}", problem: problem }])
      end

      def turned_off(feature)
        write(adjustments: [feature])
      end

      def write(report)
        # A test may fork, and its child may carry on into the test tool.
        FILE.write("#{json(report)}\n") if GET_PID.call == PID
      end

      private

      def turn_off_coverage_thresholds
        return unless defined?(::SimpleCov) && ::SimpleCov.respond_to?(:minimum_coverage_by_file)

        %i[minimum_coverage minimum_coverage_by_file].each do |setting|
          next if [0, {}].include?(::SimpleCov.public_send(setting))

          ::SimpleCov.public_send(setting, 0)
          turned_off('coverage thresholds')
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
