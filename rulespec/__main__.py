from rulespec import _command_line

raise SystemExit(_command_line())
