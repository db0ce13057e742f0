name: jescape gate
description: Fails a pull request that makes Java code allocate or lets a temporary object escape.

inputs:
  build:
    description: The shell command that compiles the project. It runs on the pull request and on its base.
    required: true
  input:
    description: >-
      What the command builds: jars, folders of classes or a project's root, one to a line.
      The default is the `inputs` of jescape.toml if there is that key, else the project's root.
    default: ""
  base:
    description: The branch or commit that the change starts from.
    default: ${{ github.base_ref || github.event.repository.default_branch }}
  baseline:
    description: A baseline file to compare with, instead of building the base.
    default: ""
  source:
    description: Source folders, one to a line, if the input is no Maven or Gradle project.
    default: ""
  options:
    description: More options for both sides, such as `--closed-world`, one to a line.
    default: ""
  working-directory:
    description: The project's folder in the repository.
    default: .
  comment:
    description: Whether to keep a comment on the pull request up to date. It needs `pull-requests` write permission.
    default: "false"
  jescape:
    description: >-
      An installed jescape. By default the release of this action's version is downloaded, checked and cached.
      If it cannot be had, jescape is built from this action's source.
    default: ""
  releases:
    description: >-
      The URL under which `vVERSION/` holds a release's files, such as that of a mirror.
      The default is that of the repository that this action comes from.
    default: ""

outputs:
  markdown:
    description: The path of the report in Markdown.
    value: ${{ steps.gate.outputs.markdown }}
  sarif:
    description: The path of the report in SARIF.
    value: ${{ steps.gate.outputs.sarif }}

runs:
  using: composite
  steps:
    # Inputs reach the scripts as variables, so that no branch name is ever read as shell code.
    - id: release
      if: ${{ !inputs.jescape }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/action/install" --locate'
    - id: cache
      if: ${{ !inputs.jescape }}
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.release.outputs.name }}
        path: ${{ steps.release.outputs.folder }}
    - id: install
      if: ${{ !inputs.jescape }}
      shell: bash
      env:
        GATE_RELEASES: ${{ inputs.releases }}
        GATE_ACTION_REPOSITORY: ${{ github.action_repository }}
      run: '"$GITHUB_ACTION_PATH/integrations/action/install"'
    # Before the project's build runs, and whether or not the gate then fails.
    - if: ${{ steps.install.outputs.downloaded && steps.cache.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.release.outputs.name }}
        path: ${{ steps.release.outputs.folder }}
    - id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GATE_BUILD: ${{ inputs.build }}
        GATE_INPUT: ${{ inputs.input }}
        GATE_BASE: ${{ inputs.base }}
        GATE_BASELINE: ${{ inputs.baseline }}
        GATE_SOURCE: ${{ inputs.source }}
        GATE_OPTIONS: ${{ inputs.options }}
        GATE_JESCAPE: ${{ inputs.jescape || steps.install.outputs.jescape }}
      run: '"$GITHUB_ACTION_PATH/integrations/action/gate"'
    # A step of its own, so that the token is not in the environment of the project's build. The checkout must
    # keep it out of git's configuration too, with `persist-credentials: false`.
    - if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request && steps.gate.outputs.markdown }}
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        GATE_PULL_REQUEST: ${{ github.event.pull_request.number }}
        GATE_MARKDOWN: ${{ steps.gate.outputs.markdown }}
        GATE_TITLE: ${{ github.job }} ${{ join(matrix.*, ' ') }} in ${{ inputs.working-directory }}
        GATE_IDENTITY: ${{ github.workflow }} ${{ github.job }} ${{ toJSON(matrix) }} ${{ toJSON(inputs) }}
      run: '"$GITHUB_ACTION_PATH/integrations/action/comment"'
