name: chartwright
description: Puts `render` on the PATH, to render, check and test Helm charts.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        REPOSITORY: ${{ github.server_url }}/${{ github.action_repository }}
      run: |
        "$GITHUB_ACTION_PATH/packaging/install.sh" "$REPOSITORY" "$RUNNER_TEMP/chartwright"
        echo "$RUNNER_TEMP/chartwright" >>"$GITHUB_PATH"
