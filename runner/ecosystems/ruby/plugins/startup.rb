# frozen_string_literal: true

# Ruby requires this as it starts. It waits for a test tool, and else reports on the script.
#
# No plugin requires a gem, not even json: that would fix its version before Bundler can.

require_relative 'journal'
require_relative 'problems'

# Holds all of the plugins.
module Faultline
  # Installs the plugin for each test tool as soon as the tool has defined this class.
  module Plugins
    BY_CLASS = {
      'RSpec::Core::Runner' => 'rspec',
      'Minitest::Test' => 'minitest',
      'Test::Unit::AutoRunner' => 'test_unit'
    }.freeze
    # A class may override its own.
    NAME = Module.instance_method(:name)

    def self.watch
      TracePoint.new(:end) do |point|
        plugin = BY_CLASS[NAME.bind(point.self).call]
        require_relative plugin if plugin
      end.enable
    end
  end

  # Reports on a process in which no test tool has run.
  module Script
    def self.ended(error)
      case error
      when SignalException then return
      when nil, SystemExit then nil
      else uncaught(error)
      end
      Journal.write(finished: true)
    end

    def self.uncaught(error)
      problem = Problems.describe(error)
      if (tool = waiting_tool)
        Journal.claim(tool)
        Journal.obstacle('COLLECTION_ERROR', problem.merge(importing: error.is_a?(LoadError)))
      elsif !problem[:message].start_with?('Command failed with ')
        # That message is no more than another program's exit code.
        Journal.write(uncaught: Problems.failure(error))
      end
    end

    # The tool that would have run the tests, once they had all been loaded.
    def self.waiting_tool
      return 'minitest' if defined?(MinitestPlugin) && MinitestPlugin.waiting?
      return 'test-unit' if defined?(::Test::Unit::TestCase)
      return 'rspec' if defined?(::RSpec::Core::Runner) && ::RSpec::Core::Runner.installed_at_exit?

      'rake' if File.basename($PROGRAM_NAME) == 'rake_test_loader.rb'
    end
  end

  Plugins.watch
  Journal.write(started: true)
  # This is the first handler, so it runs after those in which tools run their tests.
  at_exit { Journal.tool ? Journal.close : Script.ended($!) }
end
