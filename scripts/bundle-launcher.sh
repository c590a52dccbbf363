#!/usr/bin/env bash
# Every command in a bundle's bin folder is a copy of this file, and its name says what it runs.
set -euo pipefail

self=$(readlink -f "$0")
home=${self%/bin/*}
JAVA_HOME=$home/runtime
java_release=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$JAVA_HOME/release")
# shellcheck source=scripts/java.sh
source "$home/lib/java.sh"

if [[ ${self##*/} == test ]]; then
  # Only a clone has what the other tests need, so a bundle's always run on one platform.
  [[ " $* " == *' --platform'* ]] || set -- --platform cpu "$@"
  exec_tests "$home/lib/*" "$home/tests" "$@"
else
  exec_command "${self##*/}" "$home/lib/*" "$@"
fi
