#!/usr/bin/env bash
# Writes the colour charts that hardware/hdr.py reads: 9 x 9 x 9 known colours, with white at 203 nits.
set -euo pipefail
cd "$(dirname "$0")"

chart() {
  ffmpeg -v error -y -f lavfi -i haldclutsrc=level=3 -frames:v 1 -c:v ffv1 -bitexact -vf \
    "scale=iw*8:-1:flags=neighbor,format=gbrp,zscale=tin=bt709:pin=bt709:min=gbr:rin=pc:t=$2:p=bt2020:m=bt2020nc:r=tv:npl=203,format=yuv420p10le" \
    -color_primaries bt2020 -color_trc "$2" -colorspace bt2020nc "$1.mkv"
}

chart hlg arib-std-b67
chart pq smpte2084
