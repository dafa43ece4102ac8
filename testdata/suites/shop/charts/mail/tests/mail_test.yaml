suite: a disabled subchart
tests:
  - it: never runs
    asserts:
      - isKind: {of: Mail}
