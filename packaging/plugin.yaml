# In the format that both Helms read, since they share a folder of plugins.
name: render
version: VERSION
usage: render, check and test charts with chartwright
description: Runs chartwright's `render` as `helm render`.
platformCommand:
  - command: ${HELM_PLUGIN_DIR}/render
    args: ARGUMENTS
