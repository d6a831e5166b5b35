from importlib import import_module

# By name, since the language does not depend on the interpreter.
raise SystemExit(import_module("_rulespec.cli").main())
