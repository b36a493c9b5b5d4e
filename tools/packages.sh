# shellcheck shell=bash
# Sourced by the scripts beside it. Each list is the Debian or Ubuntu packages for one job.
# shellcheck disable=SC2034
BUILD_PACKAGES=(gcc libc6-dev cmake ninja-build pkg-config libzmq3-dev libmsgpack-dev libsodium-dev
    libsqlite3-dev libyaml-dev libjansson-dev liblua5.4-dev libcivetweb-dev libedit-dev)
TEST_PACKAGES=(libcmocka-dev python3 python3-zmq python3-msgpack iproute2
    g++ python3-pip python3-setuptools python3-wheel python3-yaml mono-mcs godot3-server
    chromium chromium-driver python3-selenium
    zsh fish groff-base git make dpkg-dev file)
LINT_PACKAGES=(git clang-format clang-tidy shellcheck flake8 mypy)

# Installs those of the named packages that are missing, with sudo unless run as root.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. Lazzi needs the likes of: $*" >&2
        return
    fi
    local installed package missing=() as_root=()
    # A package also counts when another one provides it, as pkgconf does pkg-config.
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
        grep '^installed ' | tr ', ' '\n')
    for package in "$@"; do
        grep -qxF "$package" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing with apt-get: ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "error: sudo is not here. As root, run: apt-get install ${missing[*]}" >&2
            exit 2
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2 ||
        echo "warning: apt-get update failed; trying the package lists that are here" >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
