# shellcheck shell=bash
# The Debian packages that texfft needs, and how to get them. Sourced by tools/demo and tools/check.

# To build every program, and to run it with no GPU.
# shellcheck disable=SC2034
build_packages=(
    gcc g++ libc6-dev meson ninja-build pkgconf
    libgl-dev libegl-dev libglew-dev libglfw3-dev libimgui-dev
    libegl-mesa0 libglx-mesa0 libgl1-mesa-dri
    libpng-dev libjpeg-dev libtiff-dev libcfitsio-dev libstb-dev zlib1g-dev libjansson-dev
    libexpat1-dev libgif-dev
    libfftw3-dev libepoxy-dev fonts-dejavu-core
)

# To lint and test as well.
# shellcheck disable=SC2034
check_packages=(
    git cmake xz-utils locales man-db
    clang clang-format clang-tidy libclang-rt-dev llvm shellcheck flake8 mypy glslang-tools
    libcmocka-dev libx11-dev xvfb xauth xdotool
    python3-numpy python3-scipy python3-skimage python3-tifffile python3-pil python3-png
    python3-astropy python3-matplotlib libtiff-tools libcfitsio-bin acl imagemagick
    python3-pytest python3-pip python3-venv python3-mesonpy patchelf python3-distributed
)

# For the steps of tools/check that run on other drivers, or build for other systems.
# shellcheck disable=SC2034
{
    zink_packages=(mesa-vulkan-drivers libvulkan1)
    cross_packages=(gcc libc6-dev cmake meson ninja-build python3 clang-tidy)
    windows_packages=(
        gcc-mingw-w64-x86-64-posix wine wine64 xvfb xauth libgl1 libglx-mesa0 libgl1-mesa-dri
    )
}

# To build the web page, and then to lint and test it.
# shellcheck disable=SC2034
web_packages=(gcc libc6-dev meson ninja-build pkgconf python3 libstb-dev emscripten)
# shellcheck disable=SC2034
web_check_packages=(chromium chromium-driver eslint python3-selenium)

# Installs those of the named packages that are missing. Without apt it lists them and carries on.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This system has no apt. It needs its own equivalents of these Debian packages:"
        echo "$*" | fold -s -w 96 | sed 's/^/    /'
        return
    fi

    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *ii* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing, and there is no sudo. As root, run:" >&2
            echo "    apt-get install --no-install-recommends ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing${as_root:+ through sudo}: ${missing[*]}"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive
        apt-get -qq -o DPkg::Lock::Timeout=120)
    # One unreachable third-party source fails the update, but seldom the installation.
    "${apt[@]}" update || echo "Some package lists could not be updated." >&2
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}
