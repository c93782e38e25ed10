faultline_library(runner_tools common PkgConfig::re2 pugixml::pugixml)

faultline_embed(runner_tools kPythonJournal plugins/faultline_journal.py)
faultline_embed(runner_tools kPytestPlugin plugins/faultline_pytest.py)
faultline_embed(runner_tools kUnittestRunner plugins/faultline_unittest.py)
