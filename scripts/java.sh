# shellcheck shell=bash
# How jceed's JVMs start, in a clone and in a bundle alike. The caller sets JAVA_HOME and java_release.

# Without these a JVM warns of our native calls, and of Maven's and JMH's use of Unsafe.
quiet_java_options() {
  printf %s --enable-native-access=ALL-UNNAMED
  if ((${java_release:?} >= 23)); then printf ' %s' --sun-misc-unsafe-memory-access=allow; fi
}

# exec_java CLASS_PATH [JAVA_ARGUMENT...]
exec_java() {
  local class_path=$1 options
  shift
  read -ra options <<<"$(quiet_java_options) --add-modules=jdk.incubator.vector ${JCEED_JAVA_OPTIONS:-}"
  # Under C, and under a locale that is not installed, a JVM loses every accent in its arguments and in file names.
  case $(locale charmap 2>&1) in
    *ANSI_X3.4-1968* | *locale:*) { export LC_ALL=C.UTF-8; } 2>/dev/null ;;
  esac
  exec "$JAVA_HOME/bin/java" "${options[@]}" --class-path "$class_path" "$@"
}

# exec_command NAME CLASS_PATH [ARGUMENT...]
exec_command() {
  local name=$1 class_path=$2
  shift 2
  case $name in
    jceed) exec_java "$class_path" dev.jceed.internal.cli.Main "$@" ;;
    compare) exec_java "$class_path" dev.jceed.internal.comparison.CompareCommand "$@" ;;
    scaling) exec_java "$class_path" dev.jceed.internal.benchmarks.ScalingCommand "$@" ;;
    benchmarks) exec_java "$class_path" org.openjdk.jmh.Main -foe true "$@" ;;
    example)
      [[ ${1:-} == *.java ]] || fail "give a Java source file, then its arguments." 2
      exec_java "$class_path" "$@"
      ;;
  esac
}

fail() {
  echo "${0##*/}: $1" >&2
  exit "${2:-1}"
}

# value_of OPTION [VALUE...]: prints the option's value.
value_of() {
  [[ -n ${2:-} ]] || fail "$1 needs a value." 2
  echo "$2"
}

describe_test_options() {
  cat <<'USAGE'
  --platform NAME    cpu, cuda, hip, sim-cuda, sim-mi250x, sim-mi300a, hip-over-cuda or hip-over-cuda-apu.
                     A platform that cannot start is a failure.
  --kernels all      compile every generated kernel with the vendors' compilers, not a sample
  --class PATTERN    the test classes whose names contain this regular expression, in place of the conformance
                     suite, the bake-off and the examples; may be repeated
  --tag TAG          only the tests with this JUnit tag
  --exclude-tag TAG  none of the tests with this tag, such as slow
  --verbose          name each test as it runs
USAGE
}

# exec_tests CLASS_PATH TESTS_FOLDER [OPTION...]: becomes one JVM that runs tests, which a sanitizer can follow.
exec_tests() {
  local class_path="$1:$2/lib/*" details=summary classes='' properties=() filters=() folder value
  for folder in "$2"/classes/*; do class_path+=:$folder; done
  shift 2
  while (($#)); do
    case $1 in
      --platform | --kernels | --class | --tag | --exclude-tag) value=$(value_of "$@") || exit ;;&
      --platform) properties+=("-Djceed.test.platform=$value" -Djceed.test.require=true) && shift ;;
      --kernels) properties+=("-Djceed.test.kernels=$value") && shift ;;
      --class) classes+=${classes:+|}$value && shift ;;
      --tag) filters+=("--include-tag=$value") && shift ;;
      --exclude-tag) filters+=("--exclude-tag=$value") && shift ;;
      --verbose) details=testfeed ;;
      *) fail "unknown option '$1'. Try --help." 2 ;;
    esac
    shift
  done
  : "${classes:=dev\.jceed\.conformance\.|BakeOffTest|BakeOffAssemblyTest|OnDeviceTest|ExamplesTest}"
  exec_java "$class_path" -enableassertions "${properties[@]}" org.junit.platform.console.ConsoleLauncher execute \
    --scan-class-path "--include-classname=.*($classes).*" "${filters[@]}" "--details=$details" \
    --fail-if-no-tests --disable-banner --disable-ansi-colors
}
