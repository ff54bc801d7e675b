#!/usr/bin/env bash
# Installs Icewatch on a Raspberry Pi as a service, or upgrades it. Games and settings are kept.
set -euo pipefail

usage="Usage: sudo $0 [--hotspot]"
home=/opt/icewatch
units=/etc/systemd/system
python=/usr/bin/python3
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
user=${SUDO_USER:-root}

fail() {
  echo "$1" >&2
  exit 2
}

as_user() {
  runuser -u "$user" -- env -u XDG_CONFIG_HOME -u XDG_DATA_HOME "$@"
}

check() {
  [[ $EUID == 0 && $user != root ]] || fail "Run this with sudo, from the account that Icewatch will use. $usage"
  command -v apt-get >/dev/null || fail "This installer is for Raspberry Pi OS. Elsewhere, use: pip install ."
  # A 32-bit system may run on a 64-bit kernel, so uname would not tell.
  [[ $(getconf LONG_BIT) == 64 ]] || fail "Icewatch needs the 64-bit Raspberry Pi OS."
  [[ $hotspot == no ]] || command -v nmcli >/dev/null || fail "The hotspot needs NetworkManager."
}

has_hotspot() {
  nmcli connection show icewatch-hotspot >/dev/null 2>&1
}

# The first country listed is the system's, and 00 means none. Only the owner knows which country's rules apply.
check_wifi_country() {
  [[ $(iw reg get | grep '^country') =~ ^country\ [[:upper:]]{2}: ]] ||
    fail "The hotspot needs the Wi-Fi country. Run this with yours for GB, then install again: sudo raspi-config nonint do_wifi_country GB"
}

install_packages() {
  local packages=(python3-venv python3-numpy)
  if [[ $hotspot == yes ]] || has_hotspot; then
    packages+=(iw)
  fi
  apt-get update -qq
  if apt-cache show python3-picamera2 >/dev/null 2>&1; then
    packages+=(python3-picamera2)
  else
    echo "This system has no picamera2, so ribbon cameras will not work. USB cameras and phones will."
  fi
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}" >/dev/null
  "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || fail "Icewatch needs Bookworm or later."
}

# Each release gets its own environment, so an upgrade that fails or loses power leaves the old one working.
install_release() {
  local numpy
  mkdir -p "$home"
  release=$(mktemp -d "$home/release-XXXXXX")
  trap '[[ $(readlink "$home/current") == "$release" ]] || rm -rf "$release"' EXIT
  chmod 755 "$release"
  # picamera2 comes from the system, and works only with the NumPy that it was built for.
  "$python" -m venv --system-site-packages "$release"
  numpy=$("$python" -I -c 'import numpy; print(numpy.__version__)')
  # Building in a copy leaves no files of root's in the checkout.
  mkdir "$release/source"
  tar -C "$here/../.." --exclude='./.*' --exclude=./build --exclude=./training-run -cf - . | tar -C "$release/source" -xf -
  "$release/bin/pip" install --quiet --no-cache-dir --prefer-binary "$release/source" "numpy==$numpy"
  rm -rf "$release/source"
  as_user "$release/bin/python" -I -c 'import web.lan, vision.reader; vision.reader.Reader()'
  sync
  ln -sfn "$release" "$home/next"
  mv -T "$home/next" "$home/current"
  ln -sfn "$home/current/bin/icewatch" /usr/local/bin/icewatch
}

write_settings() {
  local file name
  file=$(as_user "$release/bin/python" -I -c 'from icewatch.settings import usual_file; print(usual_file())')
  if [[ ! -e $file ]]; then
    as_user mkdir -p "$(dirname "$file")"
    # Another Pi on this network may have the usual name already.
    name=$(as_user "$release/bin/python" -I -c 'from icewatch.mdns import free_name; print(free_name("icewatch"))')
    sed "s/^name = .*/name = \"$name\"/" "$here/settings.toml" | as_user tee "$file" >/dev/null
  fi
  echo "Settings are in $file"
}

start_service() {
  systemctl --quiet enable "$1"
  if [[ -d /run/systemd/system ]]; then
    systemctl daemon-reload
    systemctl restart "$1"
  fi
}

install_service() {
  sed "s/^User=.*/User=$user/" "$here/icewatch.service" >"$units/icewatch.service"
  start_service icewatch.service
  find "$home" -maxdepth 1 -name 'release-*' ! -path "$release" -exec rm -rf {} +
}

# It comes up at boot when no known network is in range. Starting it now would cut off anyone logged in over Wi-Fi.
add_hotspot() {
  local password
  has_hotspot && return
  password=$("$python" -c 'import secrets; print(secrets.token_hex(6))')
  nmcli connection add type wifi ifname '*' con-name icewatch-hotspot ssid Icewatch \
    connection.autoconnect yes connection.autoconnect-priority -100 \
    802-11-wireless.mode ap 802-11-wireless.band bg ipv4.method shared ipv4.addresses 10.42.0.1/24 \
    wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp \
    wifi-sec.psk "$password" >/dev/null
}

# Also for a hotspot that an earlier release made.
configure_hotspot() {
  # With protected management frames, some Pis cannot start a hotspot and others let no phone join.
  nmcli connection modify icewatch-hotspot wifi-sec.pmf disable
  install -m 755 "$here/leave-hotspot.sh" "$home"
  install -m 644 "$here/icewatch-hotspot.service" "$units"
  start_service icewatch-hotspot.service
}

print_card() {
  local password
  if password=$(nmcli --show-secrets --get-values wifi-sec.psk connection show icewatch-hotspot 2>/dev/null); then
    ICEWATCH_WIFI_PASSWORD=$password as_user "$release/bin/icewatch" card --wifi Icewatch
  else
    as_user "$release/bin/icewatch" card
  fi
}

main() {
  case "$*" in
    "") hotspot=no ;;
    --hotspot) hotspot=yes ;;
    *) fail "$usage" ;;
  esac

  check
  umask 022
  echo "Installing the system's packages."
  install_packages
  [[ $hotspot == no ]] || check_wifi_country
  echo "Installing Icewatch. This takes a few minutes."
  install_release
  write_settings
  [[ $hotspot == no ]] || add_hotspot
  if has_hotspot; then
    configure_hotspot
  fi
  print_card
  install_service
  sync
  echo "Icewatch is installed, and starts at every boot. If anything seems wrong, run: icewatch doctor"
}

# Tests read the functions in, and run them against stand-ins.
if [[ ${BASH_SOURCE[0]} == "$0" ]]; then
  main "$@"
fi
