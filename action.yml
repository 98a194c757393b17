name: clvet
description: Find races and barrier faults in OpenCL kernels
inputs:
  paths:
    description: Files or folders to check, one a line
    default: .
  args:
    description: Further options for `clvet check`, quoted as in a shell; nothing is expanded
    default: ''
  format:
    description: The report's format; `github` annotates the pull request
    default: github
runs:
  using: composite
  steps:
    - name: Check kernels
      shell: bash
      # Inputs travel in the environment, so that none is ever read as shell code.
      env:
        CLVET_PATHS: ${{ inputs.paths }}
        CLVET_ARGS: ${{ inputs.args }}
        CLVET_FORMAT: ${{ inputs.format }}
      run: '"$GITHUB_ACTION_PATH/packaging/ci/action.sh"'
