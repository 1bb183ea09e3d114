name: Spark plan check
description: >-
  Runs the tests with the base branch's plan baselines beside them, then reports what changed in
  the step summary, in annotations and in one pull-request comment.

inputs:
  run:
    description: The command that runs the tests.
    default: mvn -B test
  base:
    description: The commit to compare with. If empty, only the failures of this run are reported.
    default: ${{ github.event.pull_request.base.sha }}
  plans:
    description: The baseline folder, relative to each module.
    default: src/test/plans
  name:
    description: Tells apart the comments of several jobs on one pull request.
    default: plans
  token:
    description: 'Needs `pull-requests: write` to comment. With a read-only token, all else is done.'
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Fetch the base branch's baselines
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        PLANS: ${{ inputs.plans }}
        GH_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/prepare.sh"

    - name: Run the tests
      shell: bash
      env:
        TEST_COMMAND: ${{ inputs.run }}
        PLANASSERT_COMPARETO: ${{ inputs.base && '.planassert-base' || '' }}
      run: bash -eo pipefail -c "$TEST_COMMAND"

    - name: Publish the report
      if: ${{ !cancelled() }}
      shell: bash
      env:
        NAME: ${{ inputs.name }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        GH_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/publish.sh"
