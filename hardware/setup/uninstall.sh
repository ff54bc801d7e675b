#!/usr/bin/env bash
# Removes what install.sh added, but never games or settings.
set -euo pipefail

if ((EUID != 0 || $# != 0)); then
  echo "Usage: sudo $0" >&2
  exit 2
fi

unit=/etc/systemd/system/icewatch.service
if [[ -e $unit ]]; then
  [[ ! -d /run/systemd/system ]] || systemctl stop icewatch.service
  systemctl --quiet disable icewatch.service
  rm "$unit"
  [[ ! -d /run/systemd/system ]] || systemctl daemon-reload
fi
rm -rf /opt/icewatch /usr/local/bin/icewatch
echo "Icewatch is removed. Your games and settings are still in ~/.local/share/icewatch and ~/.config/icewatch."

# Last, because it cuts off anyone who is logged in through it.
if nmcli connection show icewatch-hotspot >/dev/null 2>&1; then
  nmcli connection delete icewatch-hotspot >/dev/null
fi
