#!/usr/bin/env bash
# Every command in a bundle's bin folder is a copy of this file, and its name says what it runs.
set -euo pipefail

self=$(readlink -f "$0")
home=${self%/bin/*}
JAVA_HOME=$home/runtime
java_release=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$JAVA_HOME/release")
# shellcheck source=scripts/java.sh
source "$home/lib/java.sh"

if [[ ${self##*/} != test ]]; then
  exec_command "${self##*/}" "$home/lib/*" "$@"
elif [[ ${1:-} == -h || ${1:-} == --help ]]; then
  printf 'Usage: bin/test [OPTION...]\n\nRuns the conformance suite, the bake-off and the examples in one JVM.\n\n'
  describe_test_options
else
  exec_tests "$home/lib/*" "$home/tests" "$@"
fi
