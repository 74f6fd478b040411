name: Set up
description: Installs Node, the app's packages, the goldtrace command and its SDK.
inputs:
  repository:
    description: The git URL of Goldtrace, which is not on a registry.
    required: true
  commit:
    description: The full commit of Goldtrace that your server runs.
    required: true
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: 24
    # It is built outside the checkout, where it would count as uncommitted changes.
    - shell: bash
      env:
        REPOSITORY: ${{ inputs.repository }}
        COMMIT: ${{ inputs.commit }}
      run: bash "$GITHUB_ACTION_PATH/install.sh"
