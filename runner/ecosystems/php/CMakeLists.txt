faultline_library(ecosystem_php ecosystem_aspects runner_syntax runner_tools)

faultline_embed(ecosystem_php kPhpJournal plugins/Journal.php)
faultline_embed(ecosystem_php kPhpProblem plugins/Problem.php)
faultline_embed(ecosystem_php kPhpScriptPlugin plugins/script.php)
faultline_embed(ecosystem_php kPhpunitBootstrap plugins/bootstrap.php)
faultline_embed(ecosystem_php kPhpunitPlugin plugins/Plugin.php)
faultline_embed(ecosystem_php kPhpunitListener plugins/Listener.php)
faultline_embed(ecosystem_php kPhpunitTracer plugins/Tracer.php)
