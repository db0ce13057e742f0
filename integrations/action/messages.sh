# shellcheck shell=bash
# Annotations of the job. Sourced by the Action's scripts.

warn() { echo "::warning title=jescape::$1"; }

fail() {
  echo "::error title=jescape::$1"
  exit 2
}
