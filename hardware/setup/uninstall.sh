#!/usr/bin/env bash
# Removes what install.sh added, but never games or settings.
set -euo pipefail

if ((EUID != 0 || $# != 0)); then
  echo "Usage: sudo $0" >&2
  exit 2
fi

for service in icewatch.service icewatch-hotspot.service; do
  unit=/etc/systemd/system/$service
  [[ -e $unit ]] || continue
  [[ ! -d /run/systemd/system ]] || systemctl stop "$service"
  systemctl --quiet disable "$service"
  rm "$unit"
  [[ ! -d /run/systemd/system ]] || systemctl daemon-reload
done
rm -rf /opt/icewatch /usr/local/bin/icewatch
echo "Icewatch is removed. Your games and settings are still in ~/.local/share/icewatch and ~/.config/icewatch."

# Last, because it cuts off anyone who is logged in through it.
if nmcli connection show icewatch-hotspot >/dev/null 2>&1; then
  nmcli connection delete icewatch-hotspot >/dev/null
fi
