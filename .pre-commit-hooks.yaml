# A chart's output can depend on a file of any name, so every commit runs them.
- id: chartwright-check
  name: Check Helm releases
  description: Checks every release of the repository.
  language: script
  entry: packaging/pre-commit.sh check
  pass_filenames: false
  always_run: true
- id: chartwright-test
  name: Test Helm charts
  description: Runs the test suites of every chart.
  language: script
  entry: packaging/pre-commit.sh test
  pass_filenames: false
  always_run: true
