faultline_tests(git_tests runner_git)
