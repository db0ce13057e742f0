# shellcheck shell=bash
# The Debian 12 packages that each job needs, and a way to install them. Sourced by the other scripts.

# The sample jars need a JDK, and the HTML report embeds Chart.js, d3-hierarchy and Prism.
build_packages=(
  cmake ninja-build g++ llvm-19-dev libzstd-dev zlib1g-dev libboost-graph-dev libfmt-dev libtomlplusplus-dev
  libcli11-dev libpugixml-dev default-jdk-headless libjs-chart.js node-d3-hierarchy node-prismjs
)
test_packages=(
  libgtest-dev libgmock-dev libasm-java ecj curl git patch unzip python3 python3-jsonschema python3-selenium
  chromium chromium-driver firefox-esr
)
# Only root runs Chromium without its sandbox.
((EUID == 0)) || test_packages+=(chromium-sandbox)
sanitize_packages=(clang-19 libclang-rt-19-dev)
# Debian's Maven repository stands in for Maven Central.
publish_packages=(default-jdk-headless maven libmaven3-core-java libmaven-plugin-tools-java)
integrations_packages=(
  git python3 kotlin libkotlinx-coroutines-java libcommons-lang3-java libmaven-compiler-plugin-java libsurefire-java
  libmaven-resources-plugin-java libmaven-jar-plugin-java libmaven-dependency-plugin-java
)
# For its licence, which the notices of each release hold.
release_packages=(mingw-w64-common)
cross_packages=(dpkg-dev bzip2 xz-utils python3 g++-aarch64-linux-gnu g++-mingw-w64-x86-64-posix)
platforms_packages=(qemu-user wine wine64 clang-19 clang-tidy-19)
extension_packages=(npm)
editors_packages=(python3 python3-selenium chromium chromium-driver)
fuzz_packages=(python3)
lint_packages=(clang-format-19 clang-tidy-19 git shellcheck checkstyle flake8 mypy npm)
package_packages=(dpkg-dev file git man-db groff-base ccache)

is_installed() {
  grep -qx "$1 installed" <<<"$2" && return
  # Node.js from its own makers brings npm with it, and conflicts with Debian's.
  [[ $1 == npm ]] && command -v npm >/dev/null
}

# require_packages JOB...: installs what is missing for those jobs, and says so first. Writes only to standard error.
require_packages() {
  local wanted=() missing=() as_root=() job package installed
  for job in "$@"; do
    case $job in
      build) wanted+=("${build_packages[@]}") ;;
      test) wanted+=("${test_packages[@]}") ;;
      sanitize) wanted+=("${sanitize_packages[@]}") ;;
      fuzz) wanted+=("${fuzz_packages[@]}") ;;
      lint) wanted+=("${lint_packages[@]}") ;;
      publish) wanted+=("${publish_packages[@]}") ;;
      integrations) wanted+=("${integrations_packages[@]}") ;;
      release) wanted+=("${release_packages[@]}") ;;
      cross) wanted+=("${cross_packages[@]}") ;;
      platforms) wanted+=("${platforms_packages[@]}") ;;
      extension) wanted+=("${extension_packages[@]}") ;;
      editors) wanted+=("${editors_packages[@]}") ;;
      package) wanted+=("${package_packages[@]}") ;;
      *) echo "no such job: $job" >&2 && return 2 ;;
    esac
  done
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. It needs the equivalents of: ${wanted[*]}" >&2
    return
  fi

  installed=$(dpkg-query --show --showformat '${Package} ${db:Status-Status}\n' "${wanted[@]}" 2>/dev/null || true)
  for package in "${wanted[@]}"; do
    is_installed "$package" "$installed" || [[ " ${missing[*]} " == *" $package "* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing these Debian packages: ${missing[*]}" >&2
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "There is no sudo here: install them as root, then run this again." >&2 && return 1; }
    as_root=(sudo)
  fi
  # A broken third-party source fails the update, though Debian's own lists arrive.
  "${as_root[@]}" apt-get update >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=300 install --yes --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# Puts Gradle 9 on PATH. Debian's is far older, so if there is none it comes from conda-forge, into build-tools/.
require_gradle() {
  local prefix=$PWD/build-tools/gradle
  if [[ ! -x $prefix/bin/gradle ]]; then
    [[ $(gradle --version 2>/dev/null) =~ Gradle\ (9|[1-9][0-9])\. ]] && return
    command -v micromamba >/dev/null || { echo "This needs Gradle 9 on PATH, or micromamba to install it." >&2 && return 1; }
    echo "Installing Gradle from conda-forge into $prefix" >&2
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge --no-deps gradle=9 >&2
  fi
  # Not the folder `bin`, in which conda may have put a JDK of its own.
  PATH=$(dirname "$(realpath "$prefix/bin/gradle")"):$PATH
}
