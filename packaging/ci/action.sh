#!/usr/bin/env bash
# The GitHub Action's one step. Uses the clvet on the PATH, or else builds this version of it.
set -euo pipefail

if ! command -v clvet >/dev/null; then
  echo "::group::Build clvet"
  export CLVET_BUILD=$RUNNER_TEMP/clvet-build
  "$GITHUB_ACTION_PATH/dev" build
  PATH=$CLVET_BUILD:$PATH
  echo "$CLVET_BUILD" >>"$GITHUB_PATH"
  echo "::endgroup::"
fi

# xargs reads quotes as a shell does, but expands nothing.
words=$(xargs -r printf '%s\n' <<<"$CLVET_ARGS")
mapfile -t options < <(printf %s "$words")
mapfile -t paths < <(grep . <<<"$CLVET_PATHS")
exec clvet check --format "$CLVET_FORMAT" "${options[@]}" -- "${paths[@]}"
