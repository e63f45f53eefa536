#!/bin/sh
# Predict how long a command will take, run it, and resolve the prediction.
#
#     examples/timed.sh '4min x1.5' make test
#
# 'fl score --tag timed' then tells you how good your estimates are.
set -eu
belief=$1
shift

number=$(fl predict "How long will it take: $*" "$belief" --tag timed --quiet)
start=$(date +%s)
if "$@"; then
    # The clock counts whole seconds, and a log belief rules out zero.
    fl --no-input resolve "$number" "$(($(date +%s) - start)).5s"
else
    status=$?
    fl resolve "$number" --void
    exit $status
fi
