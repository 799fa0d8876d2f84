name: whyred
description: Says why a run failed, in the job summary, on the source lines and in the pull request
branding: { icon: search, color: red }

inputs:
  run:
    description: The address of the run. By default, the one that set off `workflow_run`, or else this one
    default: ""
  token:
    description: "It needs `actions: read`, and `pull-requests: write` to comment"
    default: ${{ github.token }}
  comment:
    description: Whether to keep one comment on the pull request up to date
    default: "false"
  annotations:
    description: Whether to mark the source lines
    default: "true"
  page:
    description: Whether to upload the logs as one page, with likely secrets masked
    default: "true"
  baseline:
    description: "`auto` compares with the last run that passed. `none` does not"
    default: auto
  history:
    description: Whether to say of each failure if it is new or flaky, from the workflow's earlier runs
    default: "false"
  site:
    description: "A branch that holds a site of runs, to add this one to. It needs `contents: write`"
    default: ""
  keep:
    description: How many runs' logs the site keeps
    default: "50"
  rules:
    description: A file of your own failure rules
    default: ""

outputs:
  verdict:
    description: "`failed`, `passed` or `unknown`. Empty if the run could not be read"
    value: ${{ steps.report.outputs.verdict }}
  headline:
    description: Such as "5 of 12 jobs failed, for 2 reasons"
    value: ${{ steps.report.outputs.headline }}
  summary:
    description: The path of the summary, in Markdown
    value: ${{ steps.report.outputs.summary }}
  page:
    description: The path of the page
    value: ${{ steps.report.outputs.page }}
  site:
    description: The path of the site, with this run in it
    value: ${{ steps.report.outputs.site }}

# Every step may fail without failing the job: a report must never turn a green build red.
runs:
  using: composite
  steps:
    - id: install
      name: Install whyred
      continue-on-error: true
      shell: bash
      env:
        WHYRED_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action-install.sh"

    - id: report
      name: Report on the run
      if: steps.install.outputs.binary != ''
      continue-on-error: true
      shell: bash
      env:
        WHYRED: ${{ steps.install.outputs.binary }}
        GH_TOKEN: ${{ inputs.token }}
        INPUT_RUN: ${{ inputs.run }}
        INPUT_ANNOTATIONS: ${{ inputs.annotations }}
        INPUT_PAGE: ${{ inputs.page }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_HISTORY: ${{ inputs.history }}
        INPUT_SITE: ${{ inputs.site }}
        INPUT_KEEP: ${{ inputs.keep }}
        INPUT_RULES: ${{ inputs.rules }}
      run: '"$WHYRED" github-action report'

    - id: upload
      name: Upload the page
      if: steps.report.outputs.page != ''
      continue-on-error: true
      uses: actions/upload-artifact@v7
      with:
        path: ${{ steps.report.outputs.page }}
        archive: false
        overwrite: true

    - name: Link the page, and comment
      if: steps.report.outputs.summary != ''
      continue-on-error: true
      shell: bash
      env:
        WHYRED: ${{ steps.install.outputs.binary }}
        GH_TOKEN: ${{ inputs.token }}
        INPUT_RUN: ${{ inputs.run }}
        INPUT_COMMENT: ${{ inputs.comment }}
        WHYRED_SUMMARY: ${{ steps.report.outputs.summary }}
        WHYRED_VERDICT: ${{ steps.report.outputs.verdict }}
        WHYRED_PAGE_URL: ${{ steps.upload.outputs.artifact-url }}
      run: '"$WHYRED" github-action publish'
