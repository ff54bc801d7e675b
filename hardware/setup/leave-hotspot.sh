#!/usr/bin/env bash
# Takes a Pi from its hotspot back to a Wi-Fi network that it knows. NetworkManager never replaces an active profile.
set -uo pipefail

idle_minutes=5

hotspot_is_idle() {
  local device stations
  device=$(nmcli --get-values GENERAL.DEVICES connection show icewatch-hotspot) && [[ $device ]] &&
    stations=$(iw dev "$device" station dump) && [[ ! $stations ]]
}

known_networks() {
  local uuid type automatic
  while IFS=: read -r uuid type automatic; do
    [[ $type == 802-11-wireless && $automatic == yes ]] || continue
    [[ $(nmcli --get-values 802-11-wireless.mode connection show uuid "$uuid") == ap ]] || echo "$uuid"
  done < <(nmcli --get-values UUID,TYPE,AUTOCONNECT connection show)
}

# NetworkManager does not scan while the radio is a hotspot, so each network is simply tried.
# The hotspot is never taken down by name: that would keep it from starting by itself at the next outage.
try_known_networks() {
  local uuid networks
  mapfile -t networks < <(known_networks)
  ((${#networks[@]})) || return 0
  for uuid in "${networks[@]}"; do
    if nmcli --wait 30 connection up uuid "$uuid" >/dev/null 2>&1; then
      echo "Left the hotspot for a known network."
      return
    fi
  done
  nmcli connection up icewatch-hotspot >/dev/null
}

idle=0
while sleep 60; do
  if ! hotspot_is_idle; then
    idle=0
  elif ((++idle >= idle_minutes)); then
    idle=0
    try_known_networks
  fi
done
