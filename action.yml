name: Assay
description: Install Assay on a Linux runner, and run it
inputs:
  args:
    description: >-
      The arguments of `assay`, such as `check --against origin/main`. Quotes group words, and no
      shell reads them. Without any, the action only puts `assay` on PATH.
    default: ''
  working-directory:
    description: The folder to run it in
    default: .
runs:
  using: composite
  # Values reach the scripts only through the environment, where they cannot become code.
  steps:
    - id: find
      shell: bash
      env:
        ASSAY_ACTION_REPOSITORY: ${{ github.action_repository }}
        ASSAY_ACTION_REF: ${{ github.action_ref }}
      run: '"$GITHUB_ACTION_PATH/.github/action/find"'
    - id: cache
      if: steps.find.outputs.found != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.find.outputs.folder }}
        key: ${{ steps.find.outputs.key }}
    - if: steps.find.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        ASSAY_ACTION_FOLDER: ${{ steps.find.outputs.folder }}
      run: '"$GITHUB_ACTION_PATH/.github/action/build"'
    # Saved here and not after the job, so that a gate that fails does not cost the build.
    - if: steps.find.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.find.outputs.folder }}
        key: ${{ steps.find.outputs.key }}
    - if: inputs.args != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ASSAY_ACTION_ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/.github/action/run"'
