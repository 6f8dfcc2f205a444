#!/bin/sh
# Installs what is missing, and nothing twice.
#
#   setup.sh python   the locked environment, in .venv
#   setup.sh build    that, and clang with libFuzzer unless a container will build
#   setup.sh test     that, clang in any case, and the tools that the tests drive
#   setup.sh strategies CONFIG
#                     as for build, and the SIP phones that the config names
set -eu
cd "$(dirname "$0")/.."
. scripts/apt.sh

PYTHON=${PYTHON:-python3}
UV_VERSION=0.13.15
UV=.tools/uv-$UV_VERSION/bin/uv

install_uv() {
    "$UV" --version > /dev/null 2>&1 && return
    say "installing uv $UV_VERSION from PyPI into .tools"
    if ! have "$PYTHON"; then
        say "$PYTHON is missing; install Python 3, or name it: make PYTHON=/path/to/python3"
        exit 3
    fi
    # Debian and Ubuntu ship Python without the part of venv that brings pip.
    "$PYTHON" -c 'import ensurepip' 2> /dev/null || apt_install python3-venv
    "$PYTHON" -m venv --clear "${UV%/bin/uv}"
    "${UV%/uv}/pip" install --quiet --disable-pip-version-check --only-binary :all: \
        "uv==$UV_VERSION"
}

install_python() {
    # An environment holds absolute paths, so a moved checkout needs a new one.
    place=$(pwd -P)
    wanted="$place $(cat pyproject.toml uv.lock | cksum)"
    stamp=$(cat .venv/.installed 2> /dev/null || true)
    [ -x .venv/bin/python ] && [ "$stamp" = "$wanted" ] && return
    install_uv
    say "installing the locked Python environment into .venv"
    case $stamp in "" | "$place "*) again= ;; *) again=--reinstall ;; esac
    UV_PROJECT_ENVIRONMENT=.venv "$UV" sync --quiet --frozen --all-extras $again
    echo "$wanted" > .venv/.installed
}

install_clang() {
    needed=$(.venv/bin/python scripts/needs_clang.py "$@")
    [ "$needed" = yes ] || return 0
    say "clang with libFuzzer is missing"
    apt_prepare "clang-19 libclang-rt-19-dev"
    packages=clang
    apt_offers libclang-rt-dev && packages="clang libclang-rt-dev"
    for version in 19 20 21 18; do
        if apt_offers "libclang-rt-$version-dev"; then
            packages="clang-$version libclang-rt-$version-dev"
            break
        fi
    done
    apt_install $packages
}

install_programs() {
    missing=$(.venv/bin/python scripts/missing_programs.py "$1")
    [ -z "$missing" ] || apt_install $missing
}

install_test_tools() {
    missing=
    for tool in git podman runc buildah debootstrap; do
        have $tool || missing="$missing $tool"
    done
    have ps || missing="$missing procps"
    have afl-fuzz || missing="$missing afl++"
    have chromium || have chromium-browser || missing="$missing chromium"
    [ -e /usr/share/keyrings/debian-archive-keyring.gpg ] ||
        missing="$missing debian-archive-keyring"
    # Without what they recommend, Podman cannot run rootless and Chromium has no sandbox.
    [ -z "$missing" ] || apt_install --install-recommends $missing
    install_programs configs/sip.yaml
    have pdflatex || apt_install texlive-latex-base
}

# Unpacked and not installed, since the packages would start a daemon for the whole machine.
unpack_docker() {
    have dockerd || [ -e .tools/docker/.unpacked ] && return
    say "unpacking docker.io and containerd from apt into .tools"
    apt_prepare "docker.io"
    mkdir -p .tools/docker
    (cd .tools/docker && apt-get -qq download docker.io containerd >&2)
    for package in .tools/docker/*.deb; do
        dpkg-deb -x "$package" .tools/docker
        rm "$package"
    done
    touch .tools/docker/.unpacked
}

# Debian does not package actionlint. Without it one test fails, and the others still run.
install_actionlint() {
    have actionlint || [ -x .tools/bin/actionlint ] && return
    if have micromamba; then
        say "installing actionlint from conda-forge into .tools"
        micromamba create --quiet --yes --root-prefix "$PWD/.tools/mamba" \
            --prefix "$PWD/.tools/actionlint" --override-channels --channel conda-forge actionlint
        mkdir -p .tools/bin
        ln -sf ../actionlint/bin/actionlint .tools/bin/actionlint
    else
        say "actionlint is missing, so the workflow's test will fail."
        say "put actionlint on PATH, or micromamba, with which set-up installs it"
    fi
}

if [ "$(uname -sm)" != "Linux x86_64" ]; then
    say "gamefuzz needs x86-64 Linux; on this machine, use: make docker-experiments"
    exit 3
fi
install_python
case ${1:-build} in
    python) ;;
    build) install_clang ;;
    strategies)
        install_programs "${2:-strategies}"
        install_clang
        ;;
    test)
        install_clang host
        install_test_tools
        unpack_docker
        install_actionlint
        ;;
    *) say "unknown step $1; choose from python, build, strategies, test" && exit 2 ;;
esac
