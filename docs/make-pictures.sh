#!/bin/sh
# Makes the README's two pictures from examples/. It needs Chromium on the path.
# Usage, from the repository's root: docs/make-pictures.sh [PROGRAM]
set -eu
headstart=${1:-target/release/headstart}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$headstart" show examples/office.txt --out docs/escape.gif

"$headstart" plan --walkable examples/town/streets.geojson --speed-attribute speed \
    --cell-size 10 --arrival examples/town/arrival.asc --time-unit min --exits unreached \
    --people examples/town/people.csv --snap 50 --delay 5min --speeds 0.8,1.2,1.8,2.5 \
    --out "$scratch/town"

# Chromium will not start as root with its sandbox on.
if [ "$(id -u)" = 0 ]; then set -- --no-sandbox; else set --; fi
chromium "$@" --headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --hide-scrollbars \
    --user-data-dir="$scratch/profile" --window-size=1340,780 --virtual-time-budget=10000 \
    --screenshot=docs/report.png "file://$scratch/town/report.html#person=1"
