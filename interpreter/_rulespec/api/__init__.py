"""What `import rulespec` offers."""
