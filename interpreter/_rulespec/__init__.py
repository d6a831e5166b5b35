"""Everything that runs rules. Private: import `rulespec` instead."""
