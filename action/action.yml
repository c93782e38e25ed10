name: Faultline guard
description: Fails a pull request that brings back a bug which a proven test guards against

inputs:
  base:
    description: The branch that the change is for
    default: ${{ github.event.pull_request.base.ref || github.event.merge_group.base_ref }}
  head:
    description: The change's last commit
    default: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha }}
  mode:
    description: blocking, or advisory to warn only
    default: blocking
  server:
    description: A coordinator's grpcs:// address. Without it, the tests run in this job.
    default: ""
  token:
    description: A member's token for the server
    default: ""
  memory:
    description: Without a server, the exported memory's path in the base
    default: .faultline/memory.json
  program:
    description: An installed faultline. Without it, one is built from source and cached.
    default: ""

outputs:
  exit-code:
    description: 0 for safe or skipped, 1 for a recurrence, 2 for bad usage, 3 for no conclusion
    value: ${{ steps.guard.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: source
      if: inputs.program == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install" key'
    - id: cache
      if: inputs.program == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/faultline
        key: ${{ steps.source.outputs.key }}
    - if: inputs.program == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install" build'
    # Save the cache now, because a job that the guard fails would not save it at the end.
    - if: inputs.program == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/faultline
        key: ${{ steps.source.outputs.key }}
    - if: inputs.server == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install" sandbox'
    - id: guard
      shell: bash
      run: '"$GITHUB_ACTION_PATH/guard"'
      env:
        GUARD_BASE: ${{ inputs.base }}
        GUARD_HEAD: ${{ inputs.head }}
        GUARD_MODE: ${{ inputs.mode }}
        GUARD_SERVER: ${{ inputs.server }}
        GUARD_TOKEN: ${{ inputs.token }}
        GUARD_MEMORY: ${{ inputs.memory }}
        GUARD_PROGRAM: ${{ inputs.program || format('{0}/faultline/faultline', runner.temp) }}
