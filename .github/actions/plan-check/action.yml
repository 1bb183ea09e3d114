name: Spark plan check
description: >-
  Runs the tests with the base branch's plan baselines beside them, then reports what changed in
  the step summary, in annotations and in one pull-request comment.

inputs:
  run:
    description: The command that runs the tests.
    default: mvn -B test
  base:
    description: >-
      The commit to compare with. With `auto`, that is what the pull request is merged into. If empty,
      only the failures of this run are reported.
    default: auto
  working-directory:
    description: The folder of the project, if it is not the workspace itself.
    default: .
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
      id: prepare
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PLANS: ${{ inputs.plans }}
        TEST_COMMAND: ${{ inputs.run }}
        GH_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/prepare.sh"

    - name: Run the tests
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TEST_COMMAND: ${{ inputs.run }}
        PLANASSERT_BASELINEDIR: ${{ steps.prepare.outputs.plans }}
        PLANASSERT_COMPARETO: ${{ steps.prepare.outputs.compare-to }}
        PLANASSERT_CHECKONLY: 'true'
      run: bash -eo pipefail -c "$TEST_COMMAND"

    - name: Publish the report
      if: ${{ !cancelled() && steps.prepare.outcome == 'success' }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        NAME: ${{ inputs.name }}
        PLANS: ${{ steps.prepare.outputs.plans }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        GH_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/publish.sh"
