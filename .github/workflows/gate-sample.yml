# Runs the action on the sample project. actionlint checks action.yml through this file.
name: gate sample
on:
  pull_request:
    paths: [action.yml, integrations/action/**, jars/gate/**]
permissions:
  contents: read
  pull-requests: write
jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: |
          apt-get update && apt-get install --yes git gh maven default-jdk-headless
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ./
        with:
          working-directory: jars/gate
          build: mvn --batch-mode --quiet compile
          comment: true
