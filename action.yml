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
    description: An installed jescape. By default it is built from this action's source.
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
        GATE_JESCAPE: ${{ inputs.jescape }}
      run: '"$GITHUB_ACTION_PATH/action/gate"'
    # A step of its own, so that the project's build never sees the token.
    - if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request && steps.gate.outputs.markdown }}
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        GATE_PULL_REQUEST: ${{ github.event.pull_request.number }}
        GATE_MARKDOWN: ${{ steps.gate.outputs.markdown }}
      run: '"$GITHUB_ACTION_PATH/action/comment"'
