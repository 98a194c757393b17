#!/bin/sh
# Validates a log against the SARIF 2.1.0 schema, which `./dev test` installs beside clvet.
set -eu
schema=$(dirname "$(command -v clvet)")/sarif-2.1.0.json
if [ ! -s "$schema" ]; then
  echo "$schema is missing; ./dev test installs it" >&2
  exit 2
fi
# Debian's interpreter, which is the one that sees python3-jsonschema.
exec /usr/bin/python3 -m jsonschema -i "$1" "$schema"
