#!/usr/bin/env bash
# Installs, upgrades and uninstalls in a fresh Debian chroot, as on a Pi. Needs root and debootstrap.
# Usage: benchmarks/chroot_install.sh [bookworm|trixie] [MIRROR]
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"

debootstrap --variant=minbase --include=systemd,python3,ca-certificates "${1:-bookworm}" "$root" ${2:+"$2"} >/dev/null
# Packages must come from wherever this machine gets its own.
for path in /etc/pip.conf /etc/hosts /etc/resolv.conf /etc/ssl/certs/ca-certificates.crt; do
  [[ ! -e $path ]] || cp -L "$path" "$root$path"
done
cp /etc/apt/apt.conf.d/* "$root/etc/apt/apt.conf.d/"
mkdir "$root/src"
git -C "$checkout" archive HEAD | tar -x -C "$root/src"

inside() { chroot "$root" env SUDO_USER=player "$@"; }
as_player() { inside runuser -u player -- "$@"; }

inside useradd --create-home player
inside /src/hardware/setup/install.sh >/dev/null
inside systemctl is-enabled icewatch.service
as_player icewatch simulate ice-towers --out /home/player/game
as_player icewatch score ice-towers /home/player/game/0000.jpg
inside /opt/icewatch/current/bin/python -c 'import numpy; print("NumPy", numpy.__version__)'

card=$(as_player icewatch card)
inside /src/hardware/setup/install.sh >/dev/null
[[ $(as_player icewatch card) == "$card" ]] && echo "The upgrade kept the table's codes."

inside /src/hardware/setup/uninstall.sh
[[ ! -e $root/opt/icewatch && -e $root/home/player/.local/share/icewatch/icewatch.sqlite ]]
echo "The uninstall kept the games."
