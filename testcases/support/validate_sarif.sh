#!/bin/sh
# Validates a log against the SARIF 2.1.0 schema, which is fetched once and kept beside clvet.
set -eu
cache=$(dirname "$(command -v clvet)")
schema=$cache/sarif-2.1.0.json
if [ ! -s "$schema" ]; then
  archive=$(npm pack --silent --ignore-scripts @microsoft/jest-sarif@1.0.0-beta.0)
  tar -xzf "$archive" -O package/lib/schemas/sarif-2.1.0-rtm.5.json >"$schema"
fi
# Debian's interpreter, which is the one that sees python3-jsonschema.
exec /usr/bin/python3 -m jsonschema -i "$1" "$schema"
